# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/generic.go: NameIsDNSSubdomain, NameIsDNSLabel
# Upstream: staging/src/k8s.io/apimachinery/pkg/api/validation/path/name.go: IsValidPathSegmentPrefix
# The forms of generateName. Before it checks a prefix that ends in a dash, the server replaces the dash
# and the character before it with one letter, so that character is free and the prefix may be one longer.
version: 1
formats:
  dns-subdomain-prefix:
    pattern: ^((?&dns-label)\.)*((?&dns-label)|([a-z0-9][-a-z0-9]*)?[\x00-\x7F]-)$
    maxLength: 254
    rule: size(self) < 254 || self.endsWith('-')
    message: at most 253 lower-case letters, digits, and inner dashes and dots, which may end in a dash
    accept: [a, a-, a.b-, 0a--]
    reject: [Ab-, a_b-, a., -a, "-"]
  dns-label-prefix:
    pattern: ^((?&dns-label)|([a-z0-9][-a-z0-9]*)?[\x00-\x7F]-)$
    maxLength: 64
    rule: size(self) < 64 || self.endsWith('-')
    message: at most 63 lower-case letters, digits and dashes, not starting with a dash
    accept: [a, a-, 0a--]
    reject: [Ab-, a.b-, -a, "-"]
  path-segment-prefix:
    notPattern: "[/%]"
    message: a prefix without / or %
    accept: [a, "A:b-", ..]
    reject: [a/, a%]
