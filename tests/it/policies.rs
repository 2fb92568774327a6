//! `--policy`. `cargo xtask admission` compares it with a server.

use crate::sandbox::{KITE, Sandbox, yaml};
use crate::verdicts::{Verdicts, deployment, object, pod, with_metadata};

const CONTAINER: &str = "containers: [{name: a, image: 'a:1'}]";

fn policy(resources: &str, spec: &str) -> String {
    format!(
        "---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: house}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: [{resources}]}}]
{spec}
"
    )
}

fn requiring(resources: &str, expression: &str) -> String {
    policy(resources, &format!("  validations:\n    - expression: {expression:?}\n      message: not here"))
}

fn binding(spec: &str) -> String {
    let head = "apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding";
    format!("---\n{{{head}, metadata: {{name: bound}}, spec: {{policyName: house, {spec}}}}}\n")
}

fn under(policies: &str, kinds: &str) -> Verdicts {
    Verdicts::new(Sandbox::with(&[("policy.yaml", policies)]), "--policy policy.yaml", kinds)
}

/// What `rules` says of the policy's first validation.
fn listed(policy: &str) -> serde_json::Value {
    let printed = Sandbox::with(&[("policy.yaml", policy)]).run("rules Deployment --json --policy policy.yaml").stdout;
    let account: serde_json::Value = serde_json::from_str(&printed).unwrap();
    account["kinds"][0]["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == "policy/house/0").unwrap().clone()
}

fn with_replicas(count: u32) -> serde_json::Value {
    deployment(&format!("replicas: {count}"), CONTAINER)
}

#[test]
fn a_policy_sees_defaults_and_refuses_a_missing_field() {
    under(&requiring("deployments", "object.spec.replicas == 1"), "Deployment")
        .take(&deployment("", CONTAINER))
        .refuse(&with_replicas(2), "not here (admission policy house)");

    let expression = "object.spec.containers.all(c, c.securityContext.allowPrivilegeEscalation == false)";
    let safe = "containers: [{name: a, image: a, securityContext: {allowPrivilegeEscalation: false}}]";
    under(&requiring("pods", expression), "Pod").take(&pod(safe)).refuse(&pod(CONTAINER), "not here");
}

#[test]
fn a_finding_points_at_what_the_policy_reads() {
    for (expression, path) in [
        ("object.spec.replicas < 2", "spec.replicas"),
        (
            "object.spec.template.spec.containers.all(c, c.securityContext.runAsUser > 0)",
            "spec.template.spec.containers[0].securityContext",
        ),
    ] {
        let sandbox = Sandbox::with(&[("policy.yaml", &requiring("deployments", expression))]);
        let printed = sandbox.exits(1, "check - --policy policy.yaml", &with_replicas(2).to_string()).stdout;
        assert!(printed.starts_with(&format!("error[policy/house/0]: {path}: not here")), "{printed}");
    }
}

#[test]
fn a_policy_that_ignores_failures_refuses_only_what_is_false() {
    let ignoring = requiring("pods", "object.spec.hostname == 'a'") + "  failurePolicy: Ignore\n";
    under(&ignoring, "Pod").take(&pod(CONTAINER)).refuse(&pod(&format!("hostname: b, {CONTAINER}")), "not here");
}

#[test]
fn what_is_unknown_may_be_an_error_that_a_policy_ignores() {
    for expression in [
        "[url('https://[a]/')].size() == 0",
        "uint(object.spec.?containers[?0].name.optMap(name, name.size()).value()) == 7u",
        "{2: 1}[?dyn(oldObject)].hasValue()",
    ] {
        let ignoring = requiring("pods", expression) + "  failurePolicy: Ignore\n";
        under(&ignoring, "Pod").take(&pod(CONTAINER));
    }
}

#[test]
fn variables_optionals_conditions_and_branches_on_the_kind_are_followed() {
    let spec = r#"  matchConditions:
    - {name: not-excused, expression: "object.metadata.?labels.excused.orValue('') != 'yes'"}
  variables:
    - {name: pod, expression: "object.kind == 'Pod' ? object.spec : object.spec.template.spec"}
    - {name: all, expression: "variables.pod.containers + variables.pod.?initContainers.orValue([])"}
  validations:
    - {expression: "variables.all.all(c, !c.image.endsWith(':latest'))", message: pin the image}"#;
    let floating = format!("initContainers: [{{name: b, image: 'b:latest'}}], {CONTAINER}");
    under(&policy("pods, deployments", spec), "Pod Deployment")
        .take(&pod(CONTAINER))
        .refuse(&pod(&floating), "pin the image")
        .refuse(&deployment("", &floating), "pin the image")
        .take(&with_metadata(pod(&floating), "labels: {excused: 'yes'}"));
}

#[test]
fn null_has_no_fields_and_only_reading_one_is_an_error() {
    for expression in ["!has(oldObject.spec)", "oldObject.?spec.hostname.orValue('') == ''"] {
        under(&requiring("pods", expression), "Pod").take(&pod(CONTAINER));
    }
    under(&requiring("pods", "oldObject.spec.hostname == ''"), "Pod").refuse(&pod(CONTAINER), "not here");
}

#[test]
fn a_value_that_is_no_optional_needs_no_fallback() {
    under(&requiring("pods", "object.spec.hostname.orValue('a') == 'a'"), "Pod")
        .take(&pod(&format!("hostname: a, {CONTAINER}")))
        .refuse(&pod(&format!("hostname: b, {CONTAINER}")), "not here")
        .refuse(&pod(CONTAINER), "not here");
}

#[test]
fn a_selector_is_empty_when_the_server_would_store_no_field_of_it() {
    let selecting =
        |selector: &str| object("networking.k8s.io/v1", "NetworkPolicy", &format!("spec: {{podSelector: {selector}}}"));
    for expression in ["size(object.spec.podSelector) != 0", "object.spec.podSelector != {}"] {
        under(&requiring("networkpolicies", expression), "NetworkPolicy")
            .take(&selecting("{matchLabels: {a: b}}"))
            .refuse(&selecting("{}"), "not here")
            .refuse(&selecting("{matchLabels: {}}"), "not here");
    }
}

#[test]
fn quantities_of_different_amounts_are_different_texts() {
    let asking = |request: &str| {
        pod(&format!(
            "containers: [{{name: a, image: a, resources: {{requests: {{memory: {request}}}, limits: {{memory: 2Gi}}}}}}]"
        ))
    };
    let expression = "object.spec.containers.all(c, c.resources.requests.memory == c.resources.limits.memory)";
    under(&requiring("pods", expression), "Pod")
        .take(&asking("2Gi"))
        .take(&asking("2048Mi"))
        .refuse(&asking("1Gi"), "not here");
}

#[test]
fn parameters_decide_the_rule_and_its_message() {
    let spec = r#"  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations:
    - expression: object.spec.replicas <= int(params.data.most)
      messageExpression: "'at most ' + params.data.most + ' replicas'""#;
    let params = |name: &str, most: u32| {
        format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{most: '{most}'}}}}\n")
    };
    let bound = binding("validationActions: [Deny], paramRef: {name: few, namespace: a}");
    under(&[policy("deployments", spec), bound, params("few", 3), params("fewer", 1)].concat(), "Deployment")
        .take(&with_replicas(3))
        .refuse(&with_replicas(4), "at most 3 replicas");
}

#[test]
fn only_a_binding_that_denies_and_matches_refuses() {
    let bound =
        |spec: &str| under(&(requiring("deployments", "object.spec.replicas < 5") + &binding(spec)), "Deployment");
    let many = with_replicas(9);
    bound("validationActions: [Warn, Audit]").take(&many);
    bound("validationActions: [Deny], matchResources: {objectSelector: {matchLabels: {tier: web}}}")
        .take(&many)
        .refuse(&with_metadata(many.clone(), "labels: {tier: web}"), "not here");

    let outside = "{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}";
    bound(&format!(
        "validationActions: [Deny], matchResources: {{namespaceSelector: {{matchExpressions: [{outside}]}}}}"
    ))
    .take(&many)
    .take(&with_metadata(many.clone(), "namespace: kube-system"))
    .refuse(&with_metadata(many.clone(), "namespace: shop"), "not here");
}

#[test]
fn what_needs_the_request_may_be_either_and_is_listed_so() {
    let text = requiring(
        "deployments",
        "object.spec.replicas < 9 && (request.userInfo.username == 'a' || object.spec.replicas < 5)",
    );
    under(&text, "Deployment").take(&with_replicas(7)).refuse(&with_replicas(9), "not here");

    let rule = listed(&text);
    assert_eq!(rule["enforced"], "partial");
    assert!(rule["reason"].as_str().unwrap().contains("cannot be put into a schema"), "{rule}");
}

#[test]
fn a_policy_with_too_many_cases_is_cut_short_and_listed_so() {
    let labels: Vec<String> = (0..30).map(|key| format!("object.metadata.?labels.k{key}.orValue('')")).collect();
    let rule = listed(&requiring("deployments", &format!("{} == 'a'", labels.join(" + "))));
    assert_eq!(rule["enforced"], "no", "{rule}");
    let rule = listed(&requiring("deployments", "object.metadata.name < object.spec.template.spec.hostname"));
    assert!(rule["reason"].as_str().unwrap().contains("`check` evaluates the policy as it is written"), "{rule}");
}

#[test]
fn check_runs_what_a_schema_cannot() {
    let sum = requiring("deployments", "object.spec.replicas + object.spec.revisionHistoryLimit < 13");
    under(&sum, "Deployment").take(&with_replicas(2)).only_check_refuses(&with_replicas(3), "not here");
}

#[test]
fn a_policy_reaches_custom_resources_with_their_defaults() {
    let sandbox =
        Sandbox::with(&[("policy.yaml", &requiring("kites", "object.spec.shape == 'diamond'")), ("crds.yaml", KITE)]);
    let kite = |spec: &str| object("toys.example.com/v1", "Kite", &format!("spec: {{size: 1, {spec}}}"));
    Verdicts::new(sandbox, "--policy policy.yaml", "toys.example.com/v1/Kite")
        .take(&kite(""))
        .refuse(&kite("shape: box"), "not here");
}

#[test]
fn a_policy_sees_a_custom_resource_as_plain_json() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: boxes.a.example},
      spec: {group: a.example, scope: Namespaced, names: {kind: Box, plural: boxes}, versions: [{name: v1, served: true,
      schema: {openAPIV3Schema: {type: object, properties: {
        note: {type: string, nullable: true}, weight: {type: number}, sent: {type: string, format: date-time},
        tags: {type: array, items: {type: string}, x-kubernetes-list-type: set},
        free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}]}}";
    let expression = "object.note == null && object.weight / 2 == 1 && object.sent.startsWith('2030') \
        && object.tags != ['b', 'a'] && object.free.list[0] == 'a' && !has(object.free.text.inner) && object.free.text == 'a'";
    let sandbox = Sandbox::with(&[("policy.yaml", &requiring("boxes", expression)), ("crds.yaml", crd)]);
    let holding = |free: &str| {
        let fields = format!("note: null, weight: 3, sent: '2030-01-01T00:00:00Z', tags: [a, b], free: {{{free}}}");
        object("a.example/v1", "Box", &fields)
    };
    Verdicts::new(sandbox, "--policy policy.yaml", "a.example/v1/Box")
        .take(&holding("list: [a], text: a"))
        .only_check_refuses(&holding("list: [a], text: b"), "not here")
        .only_check_refuses(&holding("list: [b], text: a"), "not here");
}

#[test]
fn a_policy_can_read_a_map_that_holds_its_own_type() {
    let spec = "{swagger: '2.0', info: {title: trees, version: v1.34.0}, paths: {}, definitions: {
      example.a.v1.Twigs: {type: object, additionalProperties: {$ref: '#/definitions/example.a.v1.Twigs'}},
      example.a.v1.Tree: {type: object, x-kubernetes-group-version-kind: [{group: a.example, version: v1, kind: Tree}],
        properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object},
          twigs: {$ref: '#/definitions/example.a.v1.Twigs'}}}}}";
    let sandbox =
        Sandbox::with(&[("policy.yaml", &requiring("trees", "object.twigs != {'a': {}}")), ("spec.yaml", spec)]);
    for (status, twigs) in [(0, "twigs: {b: {}}"), (1, "twigs: {a: {}}")] {
        let tree = object("a.example/v1", "Tree", twigs).to_string();
        let printed = sandbox.exits(status, "check - --spec spec.yaml --policy policy.yaml", &tree).stdout;
        assert_eq!(printed.contains("not here"), status == 1, "{printed}");
    }
}

#[test]
fn a_faulty_policy_is_an_error_with_its_file_and_line() {
    let lacking =
        policy("pods", "  paramKind: {apiVersion: v1, kind: ConfigMap}\n  validations: [{expression: 'true'}]");
    for (text, parts) in [
        (requiring("pods", "object.spec.("), ["line 9", "the policy `house`"]),
        (requiring("pods", "self.spec.hostPID"), ["line 9", "`object`"]),
        (requiring("pods", "variables.nothing"), ["line 9", "`nothing`"]),
        (requiring("pods", "params.data.a == 'b'"), ["line 9", "paramKind"]),
        (lacking, ["line 8", "ConfigMap"]),
        (policy("pods", "  validation: []"), ["line 8", "`validations`"]),
        (requiring("pods", "true").replace("AdmissionPolicy", "AdmisionPolicy"), ["line 3", "did you mean"]),
        (requiring("pods", "true").replace(".k8s.io", ""), ["line 2", "apiVersion"]),
        (policy("pods", "  validations: [}"), ["line 8", ""]),
        ("version: 1\nkind: Pod\nfields: {}".to_owned(), ["--overlay", ""]),
    ] {
        Sandbox::with(&[("policy.yaml", &text)])
            .fails("build --policy policy.yaml", &["policy.yaml", parts[0], parts[1]]);
    }
}

#[test]
fn a_policy_given_as_an_overlay_is_pointed_to_its_option() {
    let sandbox = Sandbox::with(&[("policy.yaml", &requiring("pods", "true"))]);
    sandbox.fails("build --overlay policy.yaml", &["policy.yaml", "--policy"]);
}

#[test]
fn a_policy_that_matches_no_kind_is_a_warning() {
    let sandbox = Sandbox::with(&[("policy.yaml", &requiring("deploymnets", "false"))]);
    let warnings = sandbox.run("build --policy policy.yaml --only ConfigMap").stderr;
    assert!(warnings.contains("policy.yaml") && warnings.contains("no known kind"), "{warnings}");
}

/// Whether `check` passes, and what it prints.
fn checked(policies: &str, manifests: &[String], options: &str) -> (bool, String) {
    let sandbox = Sandbox::with(&[("policy.yaml", policies), ("in.yaml", &manifests.join("\n---\n"))]);
    let output = sandbox.command(format!("check in.yaml --policy policy.yaml {options}").trim()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn config_map(metadata: &str, fields: &str) -> String {
    format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{{metadata}}}, {fields}}}")
}

#[test]
fn an_undecided_policy_warns_once_with_the_cause_and_the_input_can_decide_it() {
    let in_prod =
        binding("validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {tier: prod}}}");
    let policies = requiring("configmaps", "has(object.data)") + &in_prod;
    let namespace =
        |tier: &str| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: shop, labels: {{tier: {tier}}}}}}}");
    let maps = [config_map("name: a", ""), config_map("name: b", ""), config_map("name: c", "data: {a: b}")];
    let with = |more: &[String]| [&maps, more].concat();
    for (manifests, options, passes, said) in [
        (with(&[]), "", true, "names no namespace; give one with --namespace (and for 1 more object)"),
        (with(&[]), "--namespace shop", true, "the Namespace `shop`"),
        (with(&[namespace("prod")]), "--namespace shop", false, "not here"),
        (with(&[namespace("test")]), "--namespace shop", true, "0 warnings"),
        (with(&[namespace("prod"), namespace("test")]), "--namespace shop", true, "1 warning"),
    ] {
        let (passed, printed) = checked(&policies, &manifests, options);
        assert!(passed == passes && printed.contains(said), "{printed}");
    }
    let by_user = policy(
        "configmaps",
        "  variables: [{name: user, expression: request.userInfo.username}]\n  validations: [{expression: \"variables.user == 'a'\"}]",
    );
    assert!(checked(&by_user, &maps, "").1.contains("it reads `request.userInfo`"));
}

#[test]
fn parameters_are_seen_as_stored_and_looked_for_in_each_namespace() {
    let taking = |kind: &str, expression: &str| {
        let spec =
            format!("  paramKind: {{apiVersion: v1, kind: {kind}}}\n  validations: [{{expression: {expression:?}}}]");
        policy("serviceaccounts", &spec)
            + &binding("validationActions: [Deny], paramRef: {name: p, parameterNotFoundAction: Deny}")
            + "---\n"
    };
    let account = |namespace: &str| {
        format!("{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: a, namespace: {namespace}}}}}")
    };
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: p}, stringData: {k: v}}";
    assert!(
        checked(
            &(taking("Secret", "params.data.k == 'dg==' && params.type == 'Opaque'") + secret),
            &[account("a")],
            ""
        )
        .0
    );
    assert!(!checked(&(taking("Secret", "has(params.stringData)") + secret), &[account("a")], "").0);

    let policies = taking("ConfigMap", "!has(params.data)") + &config_map("name: p, namespace: a", "data: {}");
    under(&policies, "ServiceAccount")
        .take(&yaml(&account("a")))
        .only_check_refuses(&yaml(&account("b")), "needs a ConfigMap");
    assert!(checked(&policies, &[account("b"), config_map("name: p, namespace: b", "")], "").0);
}

#[test]
fn an_audit_annotation_that_fails_denies_whatever_the_binding_does() {
    let policies = policy("configmaps", "  auditAnnotations: [{key: k, valueExpression: string(object.data.x)}]")
        + &binding("validationActions: [Audit]");
    under(&policies, "ConfigMap")
        .take(&yaml(&config_map("name: a", "data: {x: a}")))
        .only_check_refuses(&yaml(&config_map("name: a", "")), "audit annotation");
}

#[test]
fn what_a_limit_range_or_a_mutating_policy_may_supply_is_not_demanded() {
    let range = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}";
    let limited = requiring("pods", "object.spec.containers.all(c, c.resources.limits.memory == '1Gi')") + range;
    let with_limit = pod("containers: [{name: a, image: a, resources: {limits: {memory: 0.5Gi}}}]");
    under(&limited, "Pod").take(&pod(CONTAINER)).only_check_refuses(&with_limit, "not here");

    let mutating = |text: String| text.replace("Validating", "Mutating");
    let adding = mutating(policy(
        "configmaps",
        "  mutations: [{applyConfiguration: {expression: \"Object{data: {'a': 'b'}}\"}}]",
    ));
    let (needs_a, map) = (requiring("configmaps", "has(object.data.a)"), [config_map("name: a", "data: {c: d}")]);
    assert!(!checked(&(needs_a.clone() + &adding), &map, "").0);
    let bound = adding + &mutating(binding(""));
    assert!(checked(&(needs_a + &bound), &map, "").1.contains("the mutating policy `house` may set"));
    assert!(!checked(&(requiring("configmaps", "has(object.data.b)") + &bound), &map, "").0);
}

#[test]
fn a_message_that_is_computed_from_a_secret_is_not_shown() {
    let spec = "  validations: [{expression: 'false', message: plain, messageExpression: \"'has ' + object.data.k\"}]";
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: aHVudGVyMg==}}".to_owned();
    let printed = checked(&policy("secrets", spec), &[secret], "").1;
    assert!(printed.contains("plain") && !printed.contains("aHVudGVyMg"), "{printed}");
}
