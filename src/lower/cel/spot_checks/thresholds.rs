//! The constants that spot checks compare amounts with. Two amounts are seen to be in the wrong order if one of these
//! lies between them. Each list has the amounts that people write, the most telling first.

use std::sync::LazyLock;

const COUNTS: &[i64] = &[
    1, 2, 5, 10, 3, 20, 100, 0, 4, 50, 8, 6, 15, 30, 1000, 7, 9, 12, 11, 16, 25, 40, 60, 80, 200, 500, 10_000, 100_000,
];
const PORTS: &[i64] = &[
    1024, 80, 8080, 443, 8000, 9000, 3000, 5000, 10_000, 30_000, 22, 53, 79, 100, 500, 1000, 2000, 4000, 6000, 7000,
    7999, 8079, 8100, 8443, 8999, 9090, 9100, 20_000, 29_999, 31_000, 32_000, 32_767, 40_000, 50_000, 60_000,
];
const SECONDS: &[i64] = &[30, 600, 10, 60, 5, 300, 1, 120, 15, 3600, 2, 20, 1800, 86_400];
pub(super) const SIZES: &[i64] = &[0, 1, 2, 3, 4, 5, 6, 8];

/// In thousandths of a core.
const CPU: &[i64] = &[1000, 500, 200, 2000, 100, 300, 4000, 50, 1, 20, 1500, 250, 750, 8000, 3000, 150];
/// In megabytes.
const MEMORY: &[i64] = &[1000, 500, 250, 2000, 120, 4000, 60, 8000, 200, 30, 16_000, 300, 750, 1500, 100, 3000, 6000];
const STORAGE: &[i64] = &[2000, 10_000, 1000, 5000, 50_000, 100_000, 20_000, 500_000, 1_000_000];

/// The keys that people put in a map of quantities, each with as many thresholds as it is worth.
pub(super) const RESOURCES: &[(&str, usize)] =
    &[("cpu", CPU.len()), ("memory", MEMORY.len()), ("ephemeral-storage", 2), ("storage", 6), ("nvidia.com/gpu", 2)];
/// The keys that people put in a selector.
pub(super) const LABELS: &[(&str, usize)] = &[
    ("app", 0),
    ("name", 0),
    ("k8s-app", 0),
    ("component", 0),
    ("role", 0),
    ("tier", 0),
    ("release", 0),
    ("version", 0),
    ("app.kubernetes.io/name", 0),
    ("app.kubernetes.io/instance", 0),
    ("app.kubernetes.io/component", 0),
];

/// `names` are those of the fields that are compared, in lower case.
pub(super) fn for_numbers(names: &str) -> Vec<i64> {
    match () {
        () if names.contains("seconds") => SECONDS,
        () if names.split(' ').any(|name| name.ends_with("port")) => PORTS,
        () => COUNTS,
    }
    .to_vec()
}

/// In nanoseconds.
pub(super) fn for_durations() -> Vec<i64> {
    SECONDS[..10].iter().map(|seconds| seconds * 1_000_000_000).collect()
}

/// In thousandths.
pub(super) fn for_quantities(names: &str) -> Vec<i64> {
    static ANY: LazyLock<Vec<i64>> = LazyLock::new(|| {
        let mixed = MEMORY.iter().zip(CPU).flat_map(|(megabytes, cores)| [megabytes * 1_000_000_000, *cores]);
        mixed.chain(bytes(&STORAGE[3..])).collect()
    });
    match () {
        () if names.contains("cpu") => CPU.to_vec(),
        () if names.contains("gpu") => vec![2000, 1000, 4000],
        () if names.contains("memory") => bytes(MEMORY),
        () if names.contains("storage") => bytes(STORAGE),
        () => ANY.clone(),
    }
}

fn bytes(megabytes: &[i64]) -> Vec<i64> {
    megabytes.iter().map(|megabytes| megabytes * 1_000_000_000).collect()
}
