//! Lays out findings and the summary for people, in the style of a compiler.

use crate::check::finding::{Finding, NotChecked, Reason, Snippet, Summary};
use crate::terminal::escape;
use crate::words::count;

pub(super) fn lines(finding: &Finding) -> Vec<String> {
    let Finding { file, line, column, rule, snippet: Snippet { text: snippet, marked }, .. } = finding;
    let gutter = " ".repeat(line.to_string().len());
    let object = finding.object.as_ref().map(|name| format!("  {name}")).unwrap_or_default();
    let mut lines = vec![
        format!("{}[{rule}]: {}", finding.level(), finding.statement()),
        format!("{gutter}--> {file}:{line}:{column}{object}"),
    ];
    if !snippet.is_empty() {
        let printed_width = |letters: usize| escape(&snippet.chars().take(letters).collect::<String>()).chars().count();
        let (start, end) = (printed_width(marked.start), printed_width(marked.end));
        lines.push(format!("{line} | {}", snippet.replace('\t', " ")));
        lines.push(format!("{gutter} | {}{}", " ".repeat(start), "^".repeat((end - start).max(1))));
    }
    if !finding.via.is_empty() {
        lines.push(format!("{gutter} = via {}", finding.via.join(" > ")));
    }
    lines.push(String::new());
    lines
}

pub(super) fn not_checked(NotChecked { file, reason }: &NotChecked) -> String {
    match reason {
        Reason::NoManifest => format!("not checked: {file} holds no manifest"),
        Reason::Excluded => format!("not checked: {file} is excluded"),
    }
}

pub(super) fn summary(summary: &Summary) -> String {
    let Summary { files, objects, errors, warnings, .. } = *summary;
    let (objects, files) = (count(objects, "object"), count(files, "file"));
    let left_out = [
        (summary.unknown_objects, "object", "of no known kind"),
        (summary.other_files, "file", "with no manifest"),
        (summary.other_documents, "document", "with no kind"),
        (summary.excluded_files, "file", "by --exclude"),
    ];
    let some = left_out.into_iter().filter(|(number, ..)| *number > 0);
    let left_out: Vec<String> = some.map(|(number, noun, why)| format!("{} {why}", count(number, noun))).collect();
    let rest = if left_out.is_empty() { String::new() } else { format!(" Not checked: {}.", left_out.join(", ")) };
    let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
    let ignored = if summary.ignored == 0 { String::new() } else { format!(", {} ignored", summary.ignored) };
    let (release, targets) = (&summary.release, targets(summary));
    let Summary { changed_objects, new_objects, .. } = summary;
    let change =
        summary.base.as_ref().map(|base| format!(" Since {base}: {changed_objects} changed, {new_objects} new."));
    let change = change.unwrap_or_default();
    format!(
        "{objects} in {files}: {errors}, {warnings}{ignored}. Checked against Kubernetes {release}.{change}{targets}{rest}"
    )
}

fn targets(Summary { rendered_targets, unrendered_targets, .. }: &Summary) -> String {
    let causes: Vec<String> =
        unrendered_targets.iter().map(|(cause, number)| format!("{number} {}", cause.in_brief())).collect();
    let all = count(rendered_targets + unrendered_targets.values().sum::<usize>(), "target");
    match (rendered_targets, &causes[..]) {
        (0, []) => String::new(),
        (_, []) => format!(" Rendered {all}."),
        _ => format!(" Rendered {rendered_targets} of {all}; not rendered: {}.", causes.join(", ")),
    }
}
