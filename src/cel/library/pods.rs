//! For overlays: a pod's resources, files and security profiles.

use super::quantities::{amount, resource_amount};
use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Outcome, Value, error};

pub(super) const FUNCTIONS: Library = &[
    (Function::CanOvercommit, |call| {
        let name = call.text(0)?;
        Ok((!name.starts_with("hugepages-") && (!name.contains('/') || name.contains("kubernetes.io/"))).into())
    }),
    (Function::IsMultipleOf, |call| {
        let remainder = amount(call.arg(0)?)?.units().checked_rem(amount(call.arg(1)?)?.units());
        Ok((remainder == Some(0)).into())
    }),
    (Function::CoversContainers, covers_containers),
    (Function::IsFileMode, |call| Ok((0..=0o777).contains(&call.int(0)?).into())),
    (Function::SeccompAnnotationsMatch, |call| {
        const OF_POD: &str = "seccomp.security.alpha.kubernetes.io/pod";
        if !names_profile(call.arg(0)?.at(OF_POD), call.arg(1)?.at("securityContext").at("seccompProfile"))? {
            return call.blame(call.arg(0)?.origin_of(OF_POD));
        }
        profiles_match(call, "container.seccomp.security.alpha.kubernetes.io/", "seccompProfile")
    }),
    (Function::AppArmorAnnotationsMatch, |call| match call.arg(1)?.at("os").at("name").text()? {
        "windows" => Ok(true.into()),
        _ => profiles_match(call, "container.apparmor.security.beta.kubernetes.io/", "appArmorProfile"),
    }),
];

/// The arguments are the annotations and the pod's spec.
fn profiles_match<'a>(call: &Call<'_, 'a>, prefix: &str, field: &str) -> Outcome<Value<'a>> {
    let (annotations, spec) = (call.arg(0)?, call.arg(1)?);
    for container in spec.at("containers").items()?.iter().chain(spec.at("initContainers").items()?) {
        let key = format!("{prefix}{}", container.at("name").text()?);
        if !names_profile(annotations.at(&key), container.at("securityContext").at(field))? {
            return call.blame(annotations.origin_of(key));
        }
    }
    Ok(true.into())
}

fn names_profile(annotation: &Value, profile: &Value) -> Outcome<bool> {
    let name = annotation.text()?;
    Ok(!annotation.is_set()?
        || match profile.at("type").text()? {
            "Unconfined" => name == "unconfined",
            "RuntimeDefault" => ["runtime/default", "docker/default"].contains(&name),
            "Localhost" => name.strip_prefix("localhost/") == Some(profile.at("localhostProfile").text()?),
            _ => true,
        })
}

fn nanos(value: &Value) -> Outcome<i128> {
    Ok(resource_amount(value)?.ok_or(error("a value is no quantity"))?.nanos)
}

/// The arguments are the pod's resources, its containers, its init containers, and optionally `true` for a Pod. There
/// a container's request defaults to its limit, and the pod's request to the containers' total.
fn covers_containers<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (pod, containers, inits) = (call.arg(0)?, call.items(1)?, call.items(2)?);
    let is_pod = call.args.get(3).map_or(Ok(false), Value::truth)?;
    let stated = |container: &Value, list: &str, name: &str| nanos(container.at("resources").at(list).at(name));
    let request = |container: &Value, name: &str| {
        let is_defaulted = is_pod && !container.at("resources").at("requests").at(name).is_set()?;
        stated(container, if is_defaulted { "limits" } else { "requests" }, name)
    };
    for (key, requested) in pod.at("requests").entries()? {
        if total(containers, inits, |container| request(container, key.text()?))? > nanos(requested)? {
            return call.blame(pod.at("requests").origin_of(key.clone()));
        }
    }
    for (key, limit) in pod.at("limits").entries()? {
        let name = key.text()?;
        let mut needs = containers.iter().map(|one| stated(one, "limits", name)).collect::<Outcome<Vec<_>>>()?;
        if name.starts_with("hugepages-") {
            needs.push(total(containers, inits, |container| stated(container, "limits", name))?);
        } else if is_pod && !pod.at("requests").at(name).is_set()? {
            needs.push(total(containers, inits, |container| request(container, name))?);
        }
        if needs.into_iter().max() > Some(nanos(limit)?) {
            return call.blame(pod.at("limits").origin_of(key.clone()));
        }
    }
    Ok(true.into())
}

/// The most that runs at one time: each init container beside the sidecars before it, and then all the rest.
fn total(containers: &[Value], inits: &[Value], share: impl Fn(&Value) -> Outcome<i128>) -> Outcome<i128> {
    let (mut running, mut peak) = (0_i128, 0);
    for init in inits {
        let with_it = running.saturating_add(share(init)?);
        peak = peak.max(with_it);
        if init.at("restartPolicy").text()? == "Always" {
            running = with_it;
        }
    }
    Ok(peak.max(containers.iter().try_fold(running, |sum, container| Ok(sum.saturating_add(share(container)?)))?))
}
