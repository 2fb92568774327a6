//! Runs the stages: documents in, the files of a tree out.

mod builder;
mod built_tree;
#[cfg(test)]
mod cel_samples;
#[cfg(test)]
mod cel_tests;
pub(crate) mod examples;
#[cfg(test)]
mod fuzz;
mod layout;
mod output;
mod rules;
mod selection;
mod settings;
#[cfg(test)]
mod spot_check_tests;
mod stacks;
mod unit;

pub(crate) use self::builder::Builder;
pub(crate) use self::built_tree::BuiltTree;
pub(crate) use self::output::Output;
pub(crate) use self::rules::Rules;
pub(crate) use self::settings::{Flat, Settings};
pub(crate) use self::stacks::on_large_stacks;
