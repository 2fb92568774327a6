# What the expressions of `cargo xtask differ-cel` read. Every value here must be valid.

# The fields of a custom resource. Each takes one of the values under `example`, or is left out. The grammar knows some by name.
fields:
  text: {type: string, maxLength: 20, example: ["", a, b, ab, A, a.b, a/b, " a ", "é日本😀", "a,b,", "1", "true", "a\nb"]}
  mode: {type: string, maxLength: 20, enum: [a, b, ab], default: a, example: [b, ab, null]}
  note: {type: string, maxLength: 20, nullable: true, example: [a, "", null]}
  count: {type: integer, example: [0, 1, 2, -1, 7, 9007199254740993, 9223372036854775807, -9223372036854775808]}
  small: {type: integer, format: int32, default: 1, example: [0, 2, 3]}
  limit: {type: integer, nullable: true, default: 2, example: [0, 1, null]}
  ratio: {type: number, example: [0, 1, 2, 1.0, 0.1, 0.7, 1.5, -0.5, 1234567, 1.0e+21, 1.0e-7]}
  flag: {type: boolean, example: [true, false]}
  port: {x-kubernetes-int-or-string: true, maxLength: 20, example: [0, 1, 80, "1", "50%", a, ""]}
  data: {type: string, format: byte, maxLength: 20, example: [YQ==, YWI=, w6k=, /w==]}
  timeout: {type: string, format: duration, maxLength: 20, example: [0s, 1s, 90m, -1.5h, 1d, 3 weeks]}
  day: {type: string, format: date, maxLength: 20, example: ["2030-01-31", "0001-01-01", "2024-02-29"]}
  moment: {type: string, format: date-time, maxLength: 40, example: ["2030-01-31T12:00:00Z", "2030-01-31T00:30:00.5+01:00", "2030-01-31t12:00:00z"]}

  regex: {type: string, maxLength: 20, example: ["^a", "(", "a{2}", "\\pL", "(?=a)"]}
  number:
    type: string
    maxLength: 30
    example: ["0", "-0", "+1", "007", "1.5", ".5", "1.", "1e3", "1e400", "1e-400", "0x10", "0x1p2", "1_0", " 1", "", NaN, inf, "-Infinity", "+nan",
      "9223372036854775807", "9223372036854775808", "-9223372036854775809", "18446744073709551616"]
  wait: {type: string, maxLength: 30, example: [1h, 1d, "", "1", "-0", +1s, .5s, 1.s, .s, 1µs, 1h-1m, 1e3s, 2562048h, 0.000000001h, 1.0000000005s]}
  at:
    type: string
    maxLength: 40
    example: ["2030-01-31", "2030-01-31T12:00:00-00:00", "2030-01-31T1:00:00Z", "2030-01-31T12:00:00,5Z", "2030-01-31t12:00:00z", "2030-02-30T00:00:00Z",
      "2030-01-31T24:00:00Z", "2030-01-31T12:00:60Z", "2030-01-31T12:00:00+24:00", "2030-01-31T12:00:00+25:00", "2030-01-31T12:00:00+01:60",
      "0000-12-31T23:30:00-01:00", "0001-01-01T00:30:00+01:00", "9999-12-31T23:30:00-01:00", "2030-01-31T12:00:00.1234567891Z", "2030-01-31T12:00:00"]
  amount: {type: string, maxLength: 30, example: ["0.7", 700m, 1Gi, 1.5Gi, 1024Mi, "1", 1000m, "", ., +, Gi, e3, 1e, " 1", 1GB, "-0", 1e1.5]}
  address: {type: string, maxLength: 40, example: [10.0.0.1, 010.0.0.1, 1.2.3, "::ffff:1.2.3.4", "::ffff:102:304", "fe80::1%eth0", "1:2:3:4:5:6:7::", "::00001", ""]}
  range: {type: string, maxLength: 40, example: [10.0.0.0/8, 10.1.0.1/16, 10.0.0.0/33, 10.0.0.0, "::ffff:1.2.3.0/120", "fe80::%eth0/64", "2001:DB8::/64"]}
  link: {type: string, maxLength: 40, example: ["https://a.example/b?a=1", "https://a#b", "https://", /a, a.example, "", "*", "mailto:a@b", "https://a/\t"]}
  site:
    type: string
    maxLength: 50
    example: ["https://a", "https://a.example/", "http://a.example:80/a/b", "https://a:", "https://:80", "https:///a", "https://u:80@a/b", "https://u@a.b:8",
      "https://a/b@ab:80", "https://a?", "https://a?&", "https://a?=", "https://a/?a=1&b#a", "https://a?a/b", "https://a/a#b?a=1", "https://a?a;b", "https://a?%zz",
      "https://a/%61", "https://a/a b", "https://a/é", "https://%C3%A9/a", "https://[::1]:80/a", "https://a:b", "a://b//a", "https://a?a@b:80", "//a/b", "a:/b"]
  route:
    type: string
    maxLength: 30
    example: ["", /, a, a/b, /a/, a//b, a/b/ab, a.b/a.b, a.b.ab, "a:80", "a.b:80/b", 1.0.2, 0/1, -1/+2, ab-a-b, a^b, é/日本.😀, "a\n/b", b/a.example, ..]
  host:
    type: string
    maxLength: 50
    example: [1.2.3.4, "::", "1::", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7", "1:2:3:4::5:6:7:8", "::2:3:4:5:6:7:8", "1:2:3:4:5:6:1.2.3.4", "1:2:3:4:5:6::1.2.3.4",
      "1:2:3:4:5:1.2.3.4", "::1.2.3.04", "::1.2.3.256", "1::2::3", "0:0:0:0:0:FFFF::", "0::0:ffff:0:1", "0:0:0:0:0:ffff:1::", "::ffff:1", "::ffff:0:1:2", "1::ffff:1.2.3.4"]
  network:
    type: string
    maxLength: 50
    example: [1.2.3.4/32, "::/0", "fd00::/64", "fd00::/064", "fd00::/129", "1:2:3:4:5:6:7:8:9/64", "1:2:3:4::5:6:7:8/64", "::ffff:0:0/96", "::1.2.3.4/128", "fd00:::/48"]
  version: {type: string, maxLength: 30, example: [1.2.3, v1.2.3, "1.2", " 1.2.3", 1.2.3-a, 1.2.3+b, 1.2-a, ""]}
  label:
    type: string
    maxLength: 80
    example: ["", a, A, "1", a-, "-", a--, a.-, é-, -a, a_b, a.b, a..b, a.b-, a/b, A/b, a/, a/b/c, YQ==, YQ, "YQ==\n", -_-_, "2030-01-31", "2030-02-30",
      123e4567-e89b-42d3-a456-426614174000, 123E4567E89B42D3A456426614174000, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-,
      Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]

  words: {type: array, maxItems: 4, items: {type: string, maxLength: 9}, example: [[], [a], [b, a], [a, a, ""]]}
  waits: {type: array, maxItems: 4, items: {type: string, maxLength: 9}, example: [[], [], [1h], [1s, 90m]]}
  counts: {type: array, maxItems: 4, items: {type: integer}, default: [1], example: [[], [0], [1, 2], [2, 1, 2], [9223372036854775807, 1]]}
  ratios: {type: array, maxItems: 4, items: {type: number}, example: [[], [1], [1, 2], [0.1, 0.7], [2, 1.5]]}
  timeouts: {type: array, maxItems: 4, items: {type: string, format: duration, maxLength: 9}, example: [[], [1h], [60m, 1h]]}
  gaps: {type: array, maxItems: 4, items: {type: integer, nullable: true}, example: [[null], [1, null], [1]]}
  ports: {type: array, maxItems: 4, items: {x-kubernetes-int-or-string: true, maxLength: 9}, example: [[], [1, a], [1, 2], ["1", 1]]}
  grid: {type: array, maxItems: 3, items: {type: array, maxItems: 3, items: {type: integer}}, example: [[], [[]], [[1], [1, 2]]]}
  tags: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}, example: [[], [a], [a, b], [b, a]]}
  ids: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: integer}, example: [[], [1], [1, 2], [2, 1]]}
  parts:
    type: array
    maxItems: 3
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items: {type: object, required: [name], properties: {name: {type: string, maxLength: 9}, size: {type: integer, default: 1}}}
    example: [[], [{name: a}], [{name: b, size: 2}, {name: a, size: 0}]]
  names: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 9}, example: [{}, {a: a}, {a: "", b: a, a.b: b}]}
  sizes: {type: object, maxProperties: 4, additionalProperties: {type: integer, nullable: true}, example: [{}, {a: 1}, {a: null}, {b: 0, a: 2}]}
  inner:
    type: object
    default: {}
    properties: {a: {type: string, maxLength: 9}, b: {type: integer, default: 2}, c: {type: number, nullable: true}}
    example: [{}, {a: a, b: 0}, {a: null, c: null}, {c: 1}]

# Built-in objects, by kind. Expressions read the fields that the server stores for any of them, defaults included.
builtIn:
  Pod:
    - {apiVersion: v1, kind: Pod, metadata: {}, spec: {containers: [{name: a, image: a}]}}
    - apiVersion: v1
      kind: Pod
      metadata: {namespace: default, labels: {a: "", app: a}, annotations: {}}
      spec:
        hostNetwork: true
        hostPID: false
        nodeName: ""
        securityContext: {runAsUser: 0, runAsNonRoot: false, supplementalGroups: [2, 1]}
        volumes: [{name: a}, {name: b, secret: {secretName: a}}]
        containers:
          - {name: a, image: "a:1", args: [], ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5, memory: 1024Mi}}}
          - {name: b, image: "a:latest", args: [b, a, ""], env: [{name: A, value: ""}], livenessProbe: {httpGet: {port: http}}}
    - apiVersion: v1
      kind: Pod
      metadata: {labels: null}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 0
        nodeSelector: {a: b}
        containers: [{name: a, image: a, ports: null, resources: {requests: {cpu: 700m}}, livenessProbe: {httpGet: {port: 80}, periodSeconds: 0}}]
  Deployment:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {}
      spec:
        selector: {matchLabels: {app: a}}
        template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {labels: {a: b}, finalizers: [a.example/b]}
      spec:
        replicas: 0
        paused: false
        minReadySeconds: 1
        strategy: {rollingUpdate: {maxSurge: 1}}
        selector: {matchExpressions: [{key: a, operator: In, values: [b, a]}]}
        template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: "a:1", resources: {limits: {cpu: 1}}}]}}
  Service:
    - {apiVersion: v1, kind: Service, metadata: {}, spec: {ports: [{port: 80}]}}
    - {apiVersion: v1, kind: Service, metadata: {}, spec: {type: ExternalName, externalName: a.example, selector: {}}}
    - apiVersion: v1
      kind: Service
      metadata: {annotations: {a: "1"}}
      spec: {clusterIP: None, sessionAffinity: ClientIP, selector: {app: a}, ports: [{name: a, port: 1, targetPort: a}, {name: b, port: 2, protocol: UDP}]}
