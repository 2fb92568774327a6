# Upstream: staging/src/k8s.io/apimachinery/pkg/util/validation/ip.go: parseIP, parseCIDR
# What strict parsing refuses and the lenient parser takes. These go beside the formats ip and cidr, and say nothing
# of a value that those refuse. Each also fits a list with commas and spaces.
version: 1
patterns:
  # An octet whose lowest set bit is the one named, and each prefix length that ends before that bit.
  ipv4-host-bit-0: '[0-9]*[13579]((\.[0-9]+){3}/[0-7]|(\.[0-9]+){2}/([0-9]|1[0-5])|\.[0-9]+/(1?[0-9]|2[0-3])|/([1-2]?[0-9]|3[0-1]))'
  ipv4-host-bit-1: ([26]|[12]?([02468][26]|[13579][048]))((\.[0-9]+){3}/[0-6]|(\.[0-9]+){2}/([0-9]|1[0-4])|\.[0-9]+/(1?[0-9]|2[0-2])|/([1-2]?[0-9]|30))
  ipv4-host-bit-2: (4|12|20|28|36|44|52|60|68|76|84|92|100|108|116|124|132|140|148|156|164|172|180|188|196|204|212|220|228|236|244|252)((\.[0-9]+){3}/[0-5]|(\.[0-9]+){2}/([0-9]|1[0-3])|\.[0-9]+/(1?[0-9]|2[0-1])|/(1?[0-9]|2[0-9]))
  ipv4-host-bit-3: (8|24|40|56|72|88|104|120|136|152|168|184|200|216|232|248)((\.[0-9]+){3}/[0-4]|(\.[0-9]+){2}/([0-9]|1[0-2])|\.[0-9]+/(1?[0-9]|20)|/(1?[0-9]|2[0-8]))
  ipv4-host-bit-4: (16|48|80|112|144|176|208|240)((\.[0-9]+){3}/[0-3]|(\.[0-9]+){2}/([0-9]|1[0-1])|\.[0-9]+/([0-9]|1[0-9])|/(1?[0-9]|2[0-7]))
  ipv4-host-bit-5: (32|96|160|224)((\.[0-9]+){3}/[0-2]|(\.[0-9]+){2}/([0-9]|10)|\.[0-9]+/([0-9]|1[0-8])|/(1?[0-9]|2[0-6]))
  ipv4-host-bit-6: (64|192)((\.[0-9]+){3}/[0-1]|(\.[0-9]+){2}/[0-9]|\.[0-9]+/([0-9]|1[0-7])|/(1?[0-9]|2[0-5]))
  ipv4-host-bit-7: 128((\.[0-9]+){3}/0|(\.[0-9]+){2}/[0-8]|\.[0-9]+/([0-9]|1[0-6])|/(1?[0-9]|2[0-4]))
  hex-group: "[0-9A-Fa-f]+:"
  nonzero-group: "0*[1-9A-Fa-f][0-9A-Fa-f]*"
  nonzero-low-byte: "[0-9A-Fa-f]*[1-9A-Fa-f][0-9A-Fa-f]?"
  # A group or its low byte that is set and lies past the prefix, counted from the start and from the end.
  ipv6-early-host-byte: "((?&nonzero-group)[^,]*/0|(?&nonzero-low-byte):[^,]*/[0-8])\
    |(?&hex-group)((?&nonzero-group)[^,]*/([0-9]|1[0-6])|(?&nonzero-low-byte):[^,]*/(1?[0-9]|2[0-4]))\
    |(?&hex-group){2}((?&nonzero-group)[^,]*/([1-2]?[0-9]|3[0-2])|(?&nonzero-low-byte):[^,]*/([1-3]?[0-9]|40))\
    |(?&hex-group){3}((?&nonzero-group)[^,]*/([1-3]?[0-9]|4[0-8])|(?&nonzero-low-byte):[^,]*/([1-4]?[0-9]|5[0-6]))\
    |(?&hex-group){4}((?&nonzero-group)[^,]*/([1-5]?[0-9]|6[0-4])|(?&nonzero-low-byte):[^,]*/([1-6]?[0-9]|7[0-2]))"
  ipv6-late-host-byte: "(?&nonzero-low-byte)/([0-9]?[0-9]|1[01][0-9]|120)\
    |(?&nonzero-group)/([0-9]?[0-9]|10[0-9]|11[0-2])\
    |(?&nonzero-group):[0-9A-Fa-f]+/([1-8]?[0-9]|9[0-6])\
    |(?&nonzero-group)(:[0-9A-Fa-f]+){2}/([1-7]?[0-9]|80)\
    |(?&nonzero-group)(:[0-9A-Fa-f]+){3}/([1-5]?[0-9]|6[0-4])"
formats:
  strict-ip-spelling:
    notPattern: "(^|[^0-9A-Fa-f])0[0-9]+[.]|[./]0[0-9]|[0-9A-Fa-f]{5}\
      |(^|[^0-9A-Fa-f:])([0:]+[Ff]{4}:([0-9]+[.]|[^:,]+:[^:,]+(,|$))|(0+:){5}[Ff]{4}:)"
    message: written without leading zeros, and as plain IPv4 where it is mapped into IPv6
    accept: [10.9.8.7, "2001:0DB8:0:0:0:0:0:0001"]
    reject: [010.9.8.7, 10.9.8.07, "2001:db8::00001", "::ffff:10.9.8.7", "::ffff:a09:807"]
  strict-cidr-spelling:
    format: strict-ip-spelling
    message: written without leading zeros, and as plain IPv4 where it is mapped into IPv6
    accept: [10.9.8.0/24, "2001:0DB8::/64"]
    reject: [010.9.8.0/24, 10.9.8.0/024, "::ffff:10.9.8.0/120"]
  cidr-without-host-bits:
    notPattern: "((^|[^0-9])((?&ipv4-host-bit-0)|(?&ipv4-host-bit-1)|(?&ipv4-host-bit-2)|(?&ipv4-host-bit-3)\
      |(?&ipv4-host-bit-4)|(?&ipv4-host-bit-5)|(?&ipv4-host-bit-6)|(?&ipv4-host-bit-7))\
      |(^|[^0-9A-Fa-f:])(?&ipv6-early-host-byte)|:(?&ipv6-late-host-byte))([^0-9]|$)"
    message: a range that starts at its first address, such as 10.9.8.0/24 and not 10.9.8.7/24
    inexpressible: needs arithmetic on addresses; of an IPv6 range only the customary mistakes are caught
    accept: [10.9.8.0/24, 10.9.16.0/20, 10.9.8.7/32, 0.0.0.0/0, "2001:db8::/32", "2001:db8:0:100::/56", "::/0"]
    reject: [10.9.8.7/24, 10.9.8.0/20, 10.9.8.128/24, 10.0.0.0/0, "2001:db8::1/64", "2001:db8:0:1::/56"]
