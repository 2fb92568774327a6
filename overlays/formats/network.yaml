# Upstream: staging/src/k8s.io/apimachinery/pkg/util/validation/ip.go:
#   IsValidIPForLegacyField, IsValidCIDRForLegacyField, IsValidIP, IsValidCIDR
# Upstream: pkg/apis/core/validation/validation.go: ValidateEndpointIP, ValidatePortNumOrName
version: 1
formats:
  # Older fields use a lenient parser: any number of leading zeros, either case, and IPv4 inside IPv6.
  # The notPattern refuses a group above ffff, and a :: that stands for no group.
  ip:
    pattern: ^((([0-9A-Fa-f]+:){6}|(([0-9A-Fa-f]+:){1,5}|:):([0-9A-Fa-f]+:){0,5})?(0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])\.){3}0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])|([0-9A-Fa-f]+:){7}[0-9A-Fa-f]+|(([0-9A-Fa-f]+:){1,7}|:)(:|(:[0-9A-Fa-f]+){1,7}))$
    notPattern: '[1-9A-Fa-f][0-9A-Fa-f]{4}|[^:]([^:]*:){7}([^:]*:[^:/]|[0-9]+\.)'
    message: an IP address, such as 10.9.8.7 or 2001:db8::1
    accept: [10.9.8.7, 010.9.8.007, "2001:db8::1", "2001:0DB8:0:0:0:0:0:00001", "::ffff:10.9.8.7"]
    reject: [a, 10.9.8, 10.9.8.256, 10.9.8.7/32, "2001:db8::1::2", "2001:db8::10000", "1:2:3:4::5:6:7:8", "2001:db8::1%eth0", ""]
  # An IPv4-mapped address counts as IPv4.
  ipv4:
    format: ip
    pattern: ^([0-9]+\.|[0:]+[Ff]{4}:([0-9]+\.|[^:]+:[^:]+$)|(0+:){5}0*[Ff]{4}:)
    message: an IPv4 address, such as 10.9.8.7
    accept: [10.9.8.7, "::ffff:10.9.8.7"]
    reject: ["2001:db8::1", 10.9.8.256, ""]
  ipv6:
    format: ip
    notPattern: ^([0-9]+\.|[0:]+[Ff]{4}:([0-9]+\.|[^:]+:[^:]+$)|(0+:){5}0*[Ff]{4}:)
    message: an IPv6 address, such as 2001:db8::1
    accept: ["2001:db8::1"]
    reject: [10.9.8.7, "::ffff:10.9.8.7", "2001:db8::1::2", ""]
  cidr:
    pattern: ^((([0-9A-Fa-f]+:){6}|(([0-9A-Fa-f]+:){1,5}|:):([0-9A-Fa-f]+:){0,5})?(0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])\.){3}0*(1?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])|([0-9A-Fa-f]+:){7}[0-9A-Fa-f]+|(([0-9A-Fa-f]+:){1,7}|:)(:|(:[0-9A-Fa-f]+){1,7}))/0*([0-9]?[0-9]|1[01][0-9]|12[0-8])$
    notPattern: '[1-9A-Fa-f][0-9A-Fa-f]{4}|[^:]([^:]*:){7}([^:]*:[^:/]|[0-9]+\.)|^[^:]*/0*(3[3-9]|[4-9][0-9]|1[0-9]{2})$'
    message: a CIDR range, such as 10.9.8.0/24 or 2001:db8::/64
    accept: [10.9.8.0/24, 010.9.8.7/032, "2001:db8::/64", "2001:DB8::1/128"]
    reject: [10.9.8.0, 10.9.8.0/33, 10.9.256.0/24, "2001:db8::/129", a/8, ""]
  port-number:
    minimum: 1
    maximum: 65535
    message: a port from 1 to 65535
    accept: [1, 65535]
    reject: [-1, 0, 65536]
  port-number-or-name:
    minimum: 1
    maximum: 65535
    pattern: ^([0-9]-?)*[a-z](-?[a-z0-9])*$
    maxLength: 15
    message: an unquoted port from 1 to 65535, or a port name of at most 15 lower-case letters, digits and inner dashes
    accept: [1, 65535, http, 8-a]
    reject: [-1, 0, 65536, "80", HTTP, a--b, a_b, abcdefghijklmnop, ""]
  # Tells the families apart, in an address or a range that is checked elsewhere.
  ipv4-family:
    pattern: ^([0-9]+\.|[0:]+[Ff]{4}:([0-9]+\.|[^:]+:[^:]+$)|(0+:){5}0*[Ff]{4}:)
    message: of the IPv4 family
    accept: [10.9.8.7, "::ffff:10.9.8.7"]
    reject: ["2001:db8::1"]
  # The IPv4 ranges, bare or mapped, then the IPv6 ones.
  routable-ip:
    format: ip
    notPattern: "^([0:]+[Ff]{4}:)?0*(127\\.|169\\.0*254\\.|224\\.0+\\.0+\\.|(0+\\.){3}0+$)\
      |^[0:.]+$|^[0:]*:0*1$|^0*[Ff]([Ee][89ABab][^:]|[Ff][^:]2):"
    message: an IP address that is not unspecified, loopback or link-local
    inexpressible: an IPv4 address mapped in hexadecimal, such as ::ffff:7f00:1, passes
    accept: [10.9.8.7, 224.0.1.1, "2001:db8::1"]
    reject: [0.0.0.0, 127.0.0.2, 169.254.1.1, 224.0.0.9, "::", "::1", "fe80::1", "ff02::1", a, ""]
  # RFC 5952, for an address or a range. The rule counts groups to find whether :: stands for the first longest
  # run of two or more zeros.
  canonical-spelling:
    notPattern: '[A-F]|(^|[:./])0[0-9a-f]|(^|:)0::|::0([:/]|$)|^::ffff:[^:]+:[^:]+$'
    rule: >-
      (!self.matches(':.*[.]') || self.matches('^::ffff:[^:]+$')) && (self.contains('::')
      ? !(self.matches('[^:](:+[^:/]+){6}')
      || self.matches('[^:](:+[^:/]+){5}') && self.matches('(^|:)0:0:(0([:/]|$)|.*::)')
      || self.matches('[^:](:+[^:/]+){4}') && self.matches('(^|:)0:0:0:(0([:/]|$)|.*::)'))
      : !self.matches('(^|:)0:0([:/]|$)'))
    message: in its shortest form, with lower case, no leading zeros, and the longest run of zeros as a double colon
    accept: [10.9.8.7, "2001:db8::1"]
    reject: [010.9.8.7, "2001:DB8::1"]
  ip-canonical:
    format: ip
    rule: self.is('canonical-spelling')
    message: an IP address in its shortest form, such as 10.9.8.7 or 2001:db8::1
    accept: [10.9.8.7, "2001:db8::1", "2001:db8::1:0:0:1", "2001:db8:0:1:1:1:1:1"]
    reject: [010.9.8.7, "2001:DB8::1", "2001:db8:0::1", "2001:db8:0:0:1::1", "2001:db8::1:1:1:1:1", a]
  cidr-canonical:
    format: cidr
    rule: self.is('canonical-spelling')
    message: a CIDR range in its shortest form, such as 10.9.8.0/24 or 2001:db8::/64
    accept: [10.9.8.0/24, "2001:db8::/64"]
    reject: [010.9.8.0/24, 10.9.8.0/024, "2001:DB8::/64", "2001:db8:0::/64", 10.9.8.0]
  controller-name:
    pattern: ^(?&dns-subdomain)/[-A-Za-z0-9/._~%!$&'()*+,;=:]+$
    message: a lower-case domain, a slash and a path, as in example.com/controller
    accept: [a/b, example.com/A/b_c]
    reject: [a, a/, /a, A/b, a/b c, ""]
