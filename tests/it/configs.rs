//! Kubernetes' own configuration files. `cargo xtask configs` compares their schemas with the programs.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";
const SCHEDULER: &str = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n";
const ADMISSION: &str = "apiVersion: apiserver.config.k8s.io/v1\nkind: AdmissionConfiguration\n";

/// Each as its severity and its path.
fn findings(sandbox: &Sandbox, options: &str, text: &str) -> Vec<String> {
    let output = sandbox.command(format!("check -o json {options}").trim()).write_stdin(text).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let text_of = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let found = report["findings"].as_array().unwrap().iter();
    found.map(|finding| format!("{} {}", text_of(finding, "severity"), text_of(finding, "path"))).collect()
}

#[test]
fn each_kind_of_a_kubeadm_file_is_checked_offline() {
    let file = format!(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint: {{bindPort: 70000}}\n---\n\
         apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\napiServer: {{extraArgs: {{v: '2'}}}}\n---\n\
         apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\napiServer: {{extraArgs: {{v: '2'}}}}\n---\n\
         {KUBELET}syncFrequency: 1d\nhealthzPort: 0\n---\n\
         apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: IPVS\n"
    );
    assert_eq!(
        findings(&Sandbox::with(&[]), "", &file),
        ["error localAPIEndpoint.bindPort", "error apiServer.extraArgs", "error syncFrequency", "error mode"]
    );
}

#[test]
fn an_unknown_field_is_an_error_only_where_the_program_stops() {
    let sandbox = Sandbox::with(&[]);
    assert_eq!(findings(&sandbox, "", &format!("{KUBELET}maxPod: 1")), ["warning maxPod"]);
    assert_eq!(findings(&sandbox, "", &format!("{SCHEDULER}profile: []")), ["error profile"]);
    let admission = format!("{ADMISSION}plugin: []");
    assert_eq!(findings(&sandbox, "--kubernetes-version 1.34", &admission), ["error plugin"]);
    assert_eq!(findings(&sandbox, "--kubernetes-version 1.29", &admission), ["warning plugin"]);
}

#[test]
fn the_fields_of_every_release_pass() {
    let file = format!(
        "{KUBELET}memoryReservationPolicy: None\n---\n\
         apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nudpIdleTimeout: 1s\n"
    );
    assert_eq!(findings(&Sandbox::with(&[]), "--kubernetes-version 1.30", &file), [""; 0]);
}

#[test]
fn a_plugins_settings_have_the_type_that_its_name_gives() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --crds kubernetes-config --flavor standalone-strict");
    let plugin = |name: &str| {
        format!("profiles: [{{pluginConfig: [{{name: {name}, args: {{scoringStrategy: {{type: A}}}}}}]}}]")
    };
    sandbox
        .schema("out/crds/kubescheduler.config.k8s.io/kubeschedulerconfiguration_v1.json")
        .passes(&plugin("OfAnotherBuild"))
        .refuses(&plugin("NodeResourcesFit"), "MostAllocated")
        .refuses(&plugin("VolumeBinding"), "scoringStrategy")
        .refuses("profiles: [{pluginConfig: [{args of VolumeBinding: {}}]}]", "args of VolumeBinding");
    let of_check = |name: &str| findings(&sandbox, "", &format!("{SCHEDULER}{}", plugin(name)));
    assert_eq!(of_check("OfAnotherBuild"), [""; 0]);
    assert_eq!(of_check("NodeResourcesFit"), ["error profiles[0].pluginConfig[0].args.scoringStrategy.type"]);

    let levels = "plugins: [{name: PodSecurity, configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, \
                  kind: PodSecurityConfiguration, defaults: {enforce: strict}}}]";
    sandbox.schema("out/crds/apiserver.config.k8s.io/admissionconfiguration_v1.json").refuses(levels, "restricted");
    assert_eq!(
        findings(&sandbox, "", &format!("{ADMISSION}{levels}")),
        ["error plugins[0].configuration.defaults.enforce"]
    );
}

#[test]
fn no_rule_for_objects_reaches_a_file_that_is_never_applied() {
    let policy = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata: {name: none}\n\
                  spec: {validations: [{expression: 'false'}], matchConstraints: {resourceRules: \
                  [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}]}}";
    let overlay = "version: 1\nkind: '*'\nfields: {metadata.labels: {required: true}}\n---\n\
                   type: meta.v1.ObjectMeta\nfields: {annotations: {required: true}}\n---\n\
                   kind: KubeletConfiguration\nfields: {maxPods: {maximum: 200}}";
    let sandbox = Sandbox::with(&[("policy.yaml", policy), ("house.yaml", overlay)]);
    let files = format!(
        "apiVersion: audit.k8s.io/v1\nkind: Policy\nmetadata: {{name: Any name}}\nrules: [{{level: None}}]\n---\n\
         apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {{name: a}}\nresources: [a]\n---\n\
         {KUBELET}maxPods: 250\n"
    );
    assert_eq!(findings(&sandbox, "--policy policy.yaml --overlay house.yaml", &files), ["error maxPods"]);
}

#[test]
fn no_finding_quotes_a_key_or_a_token() {
    const SECRET: &str = "hunter2hunter2";
    let encryption = |kind: &str, key: &str| {
        format!(
            "apiVersion: apiserver.config.k8s.io/v1\nkind: {kind}\n\
             resources: [{{resources: [secrets], providers: [{{aescbc: {{keys: [{{name: a, {key}}}]}}}}]}}]\n"
        )
    };
    let kubeadm = |kind: &str, rest: &str| format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: {kind}\n{rest}\n");
    let files = [
        encryption("EncryptionConfiguration", &format!("secret: {SECRET}")),
        encryption("EncryptionConfiguration", &format!("secret:{SECRET}")),
        encryption("EncryptionConfiguration", &format!("secret: \"{SECRET}")),
        encryption("EncryptionConfiguration", &format!("secret: *{SECRET}")),
        encryption("EncryptionConfiguration", &format!("secret: a, {SECRET}: 1, {SECRET}: 2")),
        kubeadm("InitConfiguration", &format!("bootstrapTokens: [{{token: {SECRET}}}]")),
        kubeadm("InitConfiguration", &format!("{SECRET}: 1")),
        kubeadm("JoinConfiguration", &format!("discovery: {{bootstrapToken: {{token:{SECRET}}}}}")),
        kubeadm("ClusterConfiguration", &format!("certificateKey: {SECRET}")),
        format!("{KUBELET}staticPodURLHeader: {{Authorization: {SECRET}}}"),
        format!("{KUBELET}staticPodURLHeader: {{Authorization {SECRET}: a}}"),
        format!(
            "apiVersion: kubelet.config.k8s.io/v1\nkind: CredentialProviderConfig\nproviders: [{{env: [{{value:{SECRET}}}]}}]"
        ),
    ];
    for file in files {
        let sandbox = Sandbox::with(&[("a.yaml", &file)]);
        for format in ["text", "json"] {
            let output = sandbox.command(&format!("check a.yaml -o {format}")).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(printed.contains("a.yaml") && !printed.contains(SECRET), "{file}\n{printed}");
        }
    }
}

#[test]
fn the_kinds_are_published_where_validators_look_for_custom_ones() {
    let sandbox = Sandbox::with(&[("kubeschema.yaml", "catalog: [kubernetes-config]")]);
    sandbox.run("publish");
    sandbox.run("verify");
    sandbox
        .schema("out/crds/kubelet.config.k8s.io/kubeletconfiguration_v1beta1.json")
        .passes("maxPods: 250, syncFrequency: 1m0s")
        .refuses("maxPod: 250", "maxPod")
        .refuses("metadata: {name: a}", "metadata");
    assert_eq!(sandbox.tree("out/site/crds").len(), sandbox.tree("out/crds").len());
}

#[test]
fn the_library_knows_them_too() {
    let validator = kubeschema::Validator::new(&kubeschema::Cluster::new()).unwrap();
    let found =
        validator.validate(&json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "All"}]}));
    assert_eq!(Vec::from_iter(found.iter().map(kubeschema::Diagnostic::path)), ["rules[0].level"]);
}
