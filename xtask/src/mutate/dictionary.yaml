# Strings on both sides of the server's checks. A group is favoured for fields whose lower-case name matches `fields`,
# and now and then any group is tried on any field.
- fields: .
  strings: [" ", "a", "A", "0", "1", "-1", "-", "_", ".", "..", "*", "/", "%", "a b", " a", "a ", "a\n", "a\tb", "é", "日本",
    "a=b", "a,b", "a:b", "a;b", "a@b", "a+b", "a\\b", "$(A)", "\0", "None", "none", "true", "default", "Unknown", "All"]
- fields: name|key|host|domain|driver|provisioner|attacher|controller|class|zone|search|finalizer|group|resource|kind|account|secret|pool|request|gate|handler|type|label|annotation|selector|value|reason|action|instance|manager
  strings: ["a", "a1", "1a", "123", "a-b", "a--b", "-a", "a-", "a_b", "_a", "a_", "a.b", "a..b", ".a", "a.", "..a", "a.b.", "a.b.c",
    "a.-b", "Ab", "A.B", "aB.example.com", "a/b", "a/B", "A/b", "a/b/c", "/a", "a/", "a%b", "a:b", "*", "*.a", "*.a.b", "a.*", "*a", "*/*",
    "a/*", "*/a", "example.com", "example.com/a", "example.com/A_b.c", "example.com/a/b", "example.com/", "example.com/-a",
    "Example.com/a", "_a._tcp.example.com", "kubernetes.io/a", "k8s.io/a", "a.kubernetes.io/b", "a.k8s.io", "kubernetes", "system-a",
    "system:a", "kube-system", "localhost", "192.0.2.1", "orphan", "foregroundDeletion"]
- fields: ip|cidr|address|except|nameserver|host|server|portal|network
  strings: ["192.0.2.1", "10.96.0.77", "0.0.0.0", "127.0.0.1", "169.254.0.1", "224.0.0.1", "224.0.1.1", "255.255.255.255", "256.0.0.1",
    "010.0.0.1", "1.2.3.04", "1.2.3", "1.2.3.4.5", "192.0.2.1:80", " 192.0.2.1", "::", "::1", "2001:db8::1", "2001:DB8::1", "2001:db8:0:0:0:0:0:1",
    "2001:0db8::01", "2001:db8::00001", "1:2:3:4:5:6:7::", "1::2::3", "fe80::1", "fe80::1%eth0", "ff02::1", "::ffff:192.0.2.1", "::ffff:c000:201",
    "64:ff9b::192.0.2.1", "[2001:db8::1]", "None", "10.0.0.0/8", "10.1.0.0/16", "10.0.0.1/8", "10.0.0.0/08", "010.0.0.0/8", "0.0.0.0/0",
    "192.0.2.1/32", "10.0.0.0/33", "10.0.0.0/", " 10.0.0.0/8 ", "2001:db8::/64", "2001:db8::1/64", "2001:DB8::/64", "::/0", "::/129",
    "::ffff:10.0.0.0/104", "a.example.com", "a.example.com."]
- fields: path|dir|file|profile|url|prefix|keyring
  strings: ["/", "/a", "/a/", "/a/b", "a/b", "//", "/a//b", "./a", "/a/./b", "/a/.", "../a", "a/..", "a/../b", "/a/../b", "/..", "..a", "a..",
    "a/..b", "...", "/a:b", "/a b", "/a%2fb", "/a%2F", "/a*", "/a/*", "/*/a", "/A_b", "/a?b", "/a#b", "c:\\a", "a\\..\\b", "\\\\.\\pipe\\a", "$(A)/b"]
- fields: url|uri
  strings: ["https://a.example", "https://a.example:8443/b", "http://a.example", "HTTPS://a.example", "https://", "https:///a", "https:a",
    "https://u@a.example", "https://a.example?b=c", "https://a.example?", "https://a.example#b", "https://a.example#", "https://a b",
    "https://a.example:b", "https://a.example/%zz", "https://[2001:db8::1]/", "a.example"]
- fields: fieldpath|resource$
  strings: ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations", "metadata.labels['a']",
    "metadata.labels['a b']", "metadata.labels['']", "metadata.annotations['Example.com/A']", "metadata.name['a']", "spec.nodeName", "spec.host",
    "spec.serviceAccountName", "spec.restartPolicy", "status.podIP", "status.podIPs", "status.hostIP", "status.hostIPs", "status.phase", ".spec.a",
    "limits.cpu", "limits.memory", "requests.ephemeral-storage", "requests.hugepages-2Mi", "limits.hugepages-", "limits.storage"]
- fields: limit|request|hard|capacity|allocatable|overhead|podfixed|^max|^min|^default|resource
  strings: ["cpu", "memory", "storage", "ephemeral-storage", "hugepages-2Mi", "hugepages-1Gi", "hugepages-a", "pods", "services", "secrets",
    "services.nodeports", "count/pods", "count/jobs.batch", "requests.cpu", "limits.memory", "requests.storage", "requests.hugepages-2Mi",
    "requests.example.com/gpu", "example.com/gpu", "kubernetes.io/a", "attachable-volumes-a", "gpu", "CPU", "pods/log", "pods/*"]
- fields: annotation|label|^data|stringdata
  strings: ["kubernetes.io/config.mirror", "controller.kubernetes.io/pod-deletion-cost", "scheduler.alpha.kubernetes.io/tolerations",
    "scheduler.alpha.kubernetes.io/preferAvoidPods", "scheduler.alpha.kubernetes.io/taints", "seccomp.security.alpha.kubernetes.io/pod",
    "container.seccomp.security.alpha.kubernetes.io/a", "container.apparmor.security.beta.kubernetes.io/a", "runtime/default", "localhost/a",
    "unconfined", "service.beta.kubernetes.io/load-balancer-source-ranges", "service.kubernetes.io/topology-mode",
    "service.kubernetes.io/topology-aware-hints", "kubernetes.io/ingress.class", "kubernetes.io/service-account.name",
    "volume.beta.kubernetes.io/storage-class", "volume.beta.kubernetes.io/mount-options", "deprecated.daemonset.template.generation",
    "api-approved.kubernetes.io", "controller-uid", "job-name", "batch.kubernetes.io/job-name", "kubernetes.io/hostname",
    "tls.crt", "tls.key", "username", "password", "ssh-privatekey", ".dockercfg", ".dockerconfigjson", "[]", "{}"]
- fields: version|group|verb|operation
  strings: ["v1", "v2", "v1beta1", "V1", "1", "apps", "apps/v1", "apps/", "/v1", "a/b/c", "*", "1.2.3", "v1.2.3", "1.2", "01.2.3", "1.2.3-a+b",
    "rbac.authorization.k8s.io", "get", "GET", "CREATE"]
- fields: schedule$|timezone
  strings: ["* * * * *", "*/5 1-3 1,15 JAN mon-fri", "? ? ? ? ?", "59 23 31 12 6", "60 * * * *", "* 24 * * *", "* * 0 * *", "* * * 13 *",
    "* * * * 7", "*/0 * * * *", "5-1 * * * *", "1/2/3 * * * *", "1,,2 * * * *", "+1 01 * * *", " *  * * * * ", "* * * *", "* * * * * *", "@daily",
    "@Daily", "@reboot", "@every 1h30m", "@every 1d", "TZ=UTC * * * * *", "CRON_TZ=UTC @daily", "UTC", "Etc/GMT+1", "Europe/Paris", "Local", "local", "Mars/Base"]
- fields: expression|rule$|pattern|format
  strings: ["true", "1 == 1", "'a'", "1", "(", "a.b", "self.a", " true ", "true\n", "^a+$", "[", "(?=a)", "date-time", "int32"]
- fields: name$|user|sysctl
  strings: ["net.core.somaxconn", "kernel/shm_rmid_forced", "kernel.msg*", "net..a", "A_B", "1A", "a\\b\\c", "a.example\\b", "NT AUTHORITY\\SYSTEM", ". ."]
- fields: iqn|initiator|portal|wwn|wwid|uri$
  strings: ["iqn.2001-04.com.example:a", "iqn.2001-04.com.example", "iqn", "eui.0123456789abcdef", "eui.1", "naa.0123456789abcdef0123456789abcdef", "a:3260"]
- fields: indexes
  strings: ["0", "0-1", "0,2", "1-0", "1,0", "0,0", "0-", "0,", "0-1-2", "+0", "00", "99999999999"]
- fields: duration|timeout|interval|period
  strings: ["1s", "0s", "10s", "999ms", "1.5s", "1m", "90m", "1h", "2h30m", "1d", "-1s", "1", "1 s", "3 weeks"]
# These groups are chosen by the field's type, which stands in for its name.
- fields: ^\(quantity\)$
  strings: ["0", "-0", "0.0", "0Gi", "1", "+1", "-1", "-1m", "1m", "1n", "1000m", "1500m", "0.5", ".5", "1.", ".", "1k", "1K", "1Ki", "1ki", "1Mi", "2Mi", "1Gi",
    "1.5Gi", "1GB", "1G", "1E", "1Ei", "1e3", "1E-3", "1e+3", "1e", "1e1.5", "e3", "Gi", "+", " 1Gi", "1Gi ", "1 Gi", "0x1", "1_0", "01", "1.2.3", "null"]
- fields: ^\(int-or-string\)$
  strings: ["0", "80", "0%", "00%", "1%", "50%", "100%", "0100%", "101%", "-1%", "+1%", "1.5%", "%", " 1%", "http", "HTTP", "a-b", "a--b", "1-2", "8a", "-a", "a_b",
    "abcdefghijklmno", "abcdefghijklmnop"]
- fields: ^\(time\)$
  strings: ["2030-01-02T03:04:05Z", "2030-01-02T03:04:05.123456Z", "2030-01-02T03:04:05.1Z", "2030-01-02T03:04:05,123456Z", "2030-01-02T03:04:05.123456+01:00",
    "2030-01-02T03:04:05-24:00", "2030-01-02T3:04:05Z", "2030-01-02t03:04:05z", "2030-01-02 03:04:05Z", "2030-01-02T03:04:05", "2030-01-02",
    "2030-13-02T03:04:05Z", "2030-01-02T24:00:00Z", "2030-01-02T03:04:60Z", "0001-01-01T00:00:00Z", "0001-01-01T00:00:00.000000Z"]
- fields: ^\(bytes\)$
  strings: ["YQ==", "YWI=", "YWJj", "e30=", "W10=", "YQ", "YQ=", "YQ===", "YR==", "Y Q==", "YQ==\n", "Y\r\nQ=\n=", "\n", "YQ==YQ==", "-_-_", "+/+/", "===="]
# For a string in a custom resource: enough sorts of text to meet most patterns and formats, and to just miss them.
- fields: ^\(any\)$
  strings: ["a", "ab", "abc", "Ab", "a-b", "a.b", "a/b", "a b", " a", "a_b", "é", "*", "*.example.com", "example.com", "example.com/a", "/", "/a", "//",
    "/a/../b", "0", "1", "2", "80", "-1", "+1", "007", "65536", "0.5", "50%", "1s", "0s", "1m", "1h", "1Gi", "500m", "1GB", "10.0.0.1", "010.0.0.1",
    "10.0.0.0/8", "::1", "fd00::/64", "::ffff:1.2.3.4", "http://a.example", "https://a.example/b", "HTTPS://a", "oci://a/b", "a@b.example",
    "2030-01-31", "2030-02-30", "2030-01-31T12:00:00Z", "YQ==", "v1", "1.2.3", "true", "* * * * *", "123e4567-e89b-42d3-a456-426614174000", "a\n"]
