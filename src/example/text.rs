//! Finds a short text that matches some patterns and not others, or proves that there is none.
//!
//! It searches the product of the patterns' automata, breadth first.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use crate::go::regex;

const MOST_STATES: usize = 4000;
/// The characters that make the most readable text come first.
const PREFERRED: &str = "a1bcdefghijklmnopqrstuvwxyz234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:!";
/// With all of ASCII, these tell apart whatever an ASCII pattern can, which includes the two that `(?i)` folds to ASCII.
const BEYOND_ASCII: &str = "é\u{17F}\u{212A}";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    /// Each with whether it must be found in the text.
    pub patterns: Vec<(String, bool)>,
    pub shortest: usize,
    pub longest: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Outcome {
    Found(String),
    Impossible,
    GaveUp,
}

impl Wanted {
    pub(super) fn allows(&self, text: &str) -> bool {
        (self.shortest..=self.longest.unwrap_or(usize::MAX)).contains(&text.chars().count())
            && self.patterns.iter().all(|(pattern, is_wanted)| regex::search(pattern, text) != Ok(!is_wanted))
    }

    pub(super) fn text(&self) -> Option<String> {
        if let Outcome::Found(text) = self.search() { Some(text) } else { None }
    }

    /// Remembered, since the same few patterns stand at many places and in many versions.
    pub(super) fn search(&self) -> Outcome {
        const MOST_REMEMBERED: usize = 500;
        thread_local! {
            static KNOWN: RefCell<HashMap<Wanted, Outcome>> = RefCell::default();
        }
        KNOWN.with_borrow(|known| known.get(self).cloned()).unwrap_or_else(|| {
            let outcome = self.search_anew();
            KNOWN.with_borrow_mut(|known| {
                if known.len() == MOST_REMEMBERED {
                    known.clear();
                }
                known.insert(self.clone(), outcome.clone());
            });
            outcome
        })
    }

    fn search_anew(&self) -> Outcome {
        if self.longest.is_some_and(|longest| longest < self.shortest) {
            return Outcome::Impossible;
        }
        self.padded().map(Outcome::Found).or_else(|| self.breadth_first()).unwrap_or(Outcome::GaveUp)
    }

    /// A long text is mostly a short one with a character repeated, which is far quicker to find.
    fn padded(&self) -> Option<String> {
        const SHORT: usize = 8;
        let short = (self.shortest > SHORT).then(|| Self { shortest: SHORT / 2, ..self.clone() })?.text()?;
        let missing = self.shortest.saturating_sub(short.chars().count());
        let stretched =
            |(at, letter): (usize, char)| [&short[..at], &letter.to_string().repeat(missing), &short[at..]].concat();
        short.char_indices().map(stretched).find(|text| self.allows(text))
    }

    fn breadth_first(&self) -> Option<Outcome> {
        let mut automata: Vec<Automaton> = self.patterns.iter().map(Automaton::new).collect::<Option<_>>()?;
        let alphabet = alphabet(&automata);
        let first: Vec<LazyStateID> = automata.iter_mut().map(Automaton::start).collect::<Option<_>>()?;
        // Once a text is long enough, a longer one in the same states has nothing new.
        let mut seen = HashSet::from([(first.clone(), 0)]);
        let mut pending = VecDeque::from([(first, String::new(), 0)]);
        while let Some((states, text, length)) = pending.pop_front() {
            let ends = automata.iter_mut().zip(&states).map(|(automaton, state)| automaton.is_content_at(*state));
            if length >= self.shortest && ends.collect::<Option<Vec<bool>>>()?.into_iter().all(|is_content| is_content)
            {
                return Some(Outcome::Found(text));
            }
            if seen.len() > MOST_STATES {
                return None;
            }
            for &letter in alphabet.iter().filter(|_| self.longest != Some(length)) {
                let next = automata.iter_mut().zip(&states).map(|(automaton, state)| automaton.next(*state, letter));
                let next: Vec<LazyStateID> = next.collect::<Option<_>>()?;
                let is_lost =
                    automata.iter().zip(&next).any(|(automaton, state)| automaton.is_wanted && state.is_dead());
                if !is_lost && seen.insert((next.clone(), (length + 1).min(self.shortest))) {
                    pending.push_back((next, format!("{text}{letter}"), length + 1));
                }
            }
        }
        let tells_others_apart = |pattern: &str| !pattern.is_ascii() || regex::is_match(r"\\[pP]|\\x[^0-7]", pattern);
        (!self.patterns.iter().any(|(pattern, _)| tells_others_apart(pattern))).then_some(Outcome::Impossible)
    }
}

/// One character of each set that no pattern tells apart.
fn alphabet(automata: &[Automaton]) -> Vec<char> {
    let ascii = PREFERRED.chars().chain(' '..='~').chain('\0'..='\x7F');
    let classes =
        |letter: char| automata.iter().map(|own| own.dfa.byte_classes().get(letter as u8)).collect::<Vec<_>>();
    let mut seen = HashSet::new();
    ascii.filter(|letter| seen.insert(classes(*letter))).chain(BEYOND_ASCII.chars()).collect()
}

struct Automaton {
    dfa: DFA,
    cache: Cache,
    is_wanted: bool,
}

impl Automaton {
    fn new((pattern, is_wanted): &(String, bool)) -> Option<Self> {
        // Only the state at the end of the text is looked at, so a match has to reach it.
        let whole = format!("(?s:.*)(?:{})(?s:.*)", regex::in_rust_syntax(pattern).ok()?);
        // Clearing the cache would make the states that the search holds invalid.
        let config =
            DFA::config().match_kind(MatchKind::All).minimum_cache_clear_count(Some(0)).cache_capacity(16 << 20);
        let dfa = DFA::builder().configure(config).build(&whole).ok()?;
        Some(Self { cache: dfa.create_cache(), dfa, is_wanted: *is_wanted })
    }

    fn start(&mut self) -> Option<LazyStateID> {
        self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes)).ok()
    }

    fn next(&mut self, state: LazyStateID, letter: char) -> Option<LazyStateID> {
        let mut buffer = [0; 4];
        letter
            .encode_utf8(&mut buffer)
            .bytes()
            .try_fold(state, |state, byte| self.dfa.next_state(&mut self.cache, state, byte).ok())
    }

    fn is_content_at(&mut self, state: LazyStateID) -> Option<bool> {
        Some(self.dfa.next_eoi_state(&mut self.cache, state).ok()?.is_match() == self.is_wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(found: &str, not_found: &str, shortest: usize, longest: Option<usize>) -> Outcome {
        Wanted { patterns: vec![(found.into(), true), (not_found.into(), false)], shortest, longest }.search()
    }

    #[test]
    fn the_shortest_text_between_two_patterns_is_found() {
        assert_eq!(search("^[a-z_]+$", "^[a-z]+$", 0, None), Outcome::Found("_".into()));
        assert_eq!(search(r"^v\d+\.\d+$", r"^v\d\.", 0, None), Outcome::Found("v11.1".into()));
        assert_eq!(search("^x[0-9]+y$", "z", 300, None), Outcome::Found(format!("x{}y", "1".repeat(298))));
    }

    #[test]
    fn a_pattern_within_another_is_proven_so_unless_unicode_may_tell() {
        assert_eq!(search("^[a-z]+$", "^[a-z_]*$", 0, None), Outcome::Impossible);
        assert_eq!(search("^a+$", "^a{1,5}$", 0, Some(5)), Outcome::Impossible);
        assert_eq!(search("^a+$", "^a{1,5}$", 0, Some(6)), Outcome::Found("aaaaaa".into()));
        assert_eq!(search(r"^\p{Greek}$", "^[a-z]$", 0, None), Outcome::GaveUp);
    }
}
