//! Every operator and function that an expression can call, by name. `cel/library` has what each one does.

macro_rules! functions {
    ($($unnamed:ident,)+ ; $($named:ident $name:literal,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum Function {
            $($unnamed,)+
            $($named,)+
        }

        impl Function {
            pub(in crate::cel) const ALL: &[Self] = &[$(Self::$unnamed,)+ $(Self::$named,)+];

            /// One of a library is named with it, as in `sets.contains`.
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$named),)+
                    _ => None,
                }
            }

            /// An operator has none.
            pub(crate) fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$named => Some($name),)+
                    _ => None,
                }
            }
        }
    };
}

functions! {
    // Operators, which the lexer spells
    Equal, NotEqual, Less, AtMost, Greater, AtLeast, In, Plus, Minus, Times, Divide, Remainder, Negate,
    Index, OptionalIndex,
    ;
    // Order, size and optionals
    IsLessThan "isLessThan", IsGreaterThan "isGreaterThan", CompareTo "compareTo", Size "size",
    OptionalNone "optional.none", OptionalOf "optional.of", OptionalOfNonZeroValue "optional.ofNonZeroValue",
    OptionalUnwrap "optional.unwrap", UnwrapOpt "unwrapOpt", HasValue "hasValue", Value "value", Or "or",
    OrValue "orValue",

    // Conversions
    Type "type", Dyn "dyn", String "string", Int "int", Uint "uint", Double "double", Bool "bool", Bytes "bytes",

    // Strings
    Contains "contains", StartsWith "startsWith", EndsWith "endsWith", Matches "matches", Find "find",
    FindAll "findAll", LowerAscii "lowerAscii", UpperAscii "upperAscii", Trim "trim", CharAt "charAt",
    Substring "substring", IndexOf "indexOf", LastIndexOf "lastIndexOf", Replace "replace", Split "split",
    Join "join", Format "format", StringsQuote "strings.quote",

    // Lists and sets
    First "first", Last "last", Min "min", Max "max", Sum "sum", IsSorted "isSorted", Sort "sort", Reverse "reverse",
    Slice "slice", Distinct "distinct", Flatten "flatten", ListsRange "lists.range", SetsContains "sets.contains",
    SetsEquivalent "sets.equivalent", SetsIntersects "sets.intersects",

    // Times
    Duration "duration", Timestamp "timestamp", GetFullYear "getFullYear", GetMonth "getMonth", GetDate "getDate",
    GetDayOfMonth "getDayOfMonth", GetDayOfYear "getDayOfYear", GetDayOfWeek "getDayOfWeek", GetHours "getHours",
    GetMinutes "getMinutes", GetSeconds "getSeconds", GetMilliseconds "getMilliseconds",

    // Addresses and URLs
    IsIp "isIP", Ip "ip", IpIsCanonical "ip.isCanonical", Family "family", IsUnspecified "isUnspecified",
    IsLoopback "isLoopback", IsLinkLocalUnicast "isLinkLocalUnicast", IsLinkLocalMulticast "isLinkLocalMulticast",
    IsGlobalUnicast "isGlobalUnicast", IsCidr "isCIDR", Cidr "cidr", Masked "masked", PrefixLength "prefixLength",
    ContainsIp "containsIP", ContainsCidr "containsCIDR", IsUrl "isURL", Url "url", GetScheme "getScheme",
    GetHost "getHost", GetHostname "getHostname", GetPort "getPort", GetEscapedPath "getEscapedPath",
    GetQuery "getQuery",

    // Quantities and versions
    IsQuantity "isQuantity", Quantity "quantity", Sign "sign", IsInteger "isInteger", AsInteger "asInteger",
    AsApproximateFloat "asApproximateFloat", Add "add", Sub "sub", IsSemver "isSemver", Semver "semver",
    Major "major", Minor "minor", Patch "patch",

    // Named formats
    FormatDns1123Label "format.dns1123Label", FormatDns1123Subdomain "format.dns1123Subdomain",
    FormatDns1035Label "format.dns1035Label", FormatDns1123LabelPrefix "format.dns1123LabelPrefix",
    FormatDns1123SubdomainPrefix "format.dns1123SubdomainPrefix",
    FormatDns1035LabelPrefix "format.dns1035LabelPrefix", FormatQualifiedName "format.qualifiedName",
    FormatLabelValue "format.labelValue", FormatUri "format.uri", FormatUuid "format.uuid", FormatByte "format.byte",
    FormatDate "format.date", FormatDatetime "format.datetime", FormatNamed "format.named", Validate "validate",

    // For overlays: annotations
    Base64Decode "base64.decode", IsJson "isJSON", ParseJson "parseJSON", Json "json",
    IsTolerationList "isTolerationList", AreTaints "areTaints", ValidMetrics "validMetrics",
    ValidBehavior "validBehavior",

    // For overlays: CRDs
    IsRegex "isRegex", Satisfies "satisfies", DeclaresFieldsOfJunctors "declaresFieldsOfJunctors", TypeAt "typeAt",
    ReadsDeclaredFieldsOf "readsDeclaredFieldsOf",

    // For overlays: CEL inside a manifest
    IsCel "isCEL", FieldsRead "fieldsRead", MayGive "mayGive",

    // For overlays: pods
    CanOvercommit "canOvercommit", IsMultipleOf "isMultipleOf", CoversContainers "coversContainers",
    IsFileMode "isFileMode", SeccompAnnotationsMatch "seccompAnnotationsMatch",
    AppArmorAnnotationsMatch "appArmorAnnotationsMatch",

    // For overlays: formats, repeats and selectors
    Is "is", IsDistinct "isDistinct", Selects "selects", SelectorUses "selectorUses", Indexes "indexes",
    IndexBounds "indexBounds", StrictlyRising "strictlyRising", IsDualStack "isDualStack",
    CoveredByEarlierWildcard "coveredByEarlierWildcard",
}

impl Function {
    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().filter_map(|function| function.name())
    }

    /// Whether this is the first part of some function's name, as `sets` is.
    pub(super) fn is_library(word: &str) -> bool {
        Self::names().any(|name| name.strip_prefix(word).is_some_and(|rest| rest.starts_with('.')))
    }
}
