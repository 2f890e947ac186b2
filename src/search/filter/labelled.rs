//! The `ecosystem`, `category` and `organization` filters, with what they nearly matched.

use itertools::Itertools;

use crate::search::catalog::{Catalog, IndexError, Label, label_key};
use crate::search::language::{stem, stem_phrase, words};
use crate::search::{Gap, Query, organizations};
use crate::text::spelling::nearest;

/// By record number, whether it passes all three. `None` when none was given.
pub fn records(
    catalog: &Catalog,
    query: &Query,
    gaps: &mut Vec<Gap>,
) -> Result<Option<Vec<bool>>, IndexError> {
    let mut chosen: Vec<Vec<&Label>> = Vec::new();
    if !query.ecosystem.is_empty() {
        chosen.push(any_of(
            catalog,
            "ecosystem",
            &query.ecosystem,
            &catalog.labels()?.ecosystems,
            gaps,
        )?);
    }
    if !query.category.is_empty() {
        chosen.push(any_of(
            catalog,
            "category",
            &query.category,
            &catalog.labels()?.categories,
            gaps,
        )?);
    }
    if let Some(wanted) = &query.organization {
        chosen.push(organization(wanted, &catalog.labels()?.organizations, gaps));
    }
    let members = chosen.into_iter().map(|labels| {
        let mut has = vec![false; catalog.facts.len()];
        labels
            .iter()
            .flat_map(|label| &label.records)
            .for_each(|&number| has[number as usize] = true);
        has
    });
    Ok(members
        .reduce(|left, right| left.iter().zip(right).map(|(left, right)| *left && right).collect()))
}

fn any_of<'a>(
    catalog: &Catalog,
    argument: &str,
    values: &[String],
    known: &'a [Label],
    gaps: &mut Vec<Gap>,
) -> Result<Vec<&'a Label>, IndexError> {
    let find = |value: &str| {
        known.binary_search_by_key(&&label_key(value), |label| &label.key).ok().map(|at| &known[at])
    };
    let (mut found, mut near, mut unknown) = (Vec::new(), Vec::new(), 0);
    for value in values {
        let Some(label) = find(value) else {
            let senses = catalog.entry(&stem_phrase(&words(value).join(" ")))?.senses;
            near.extend(
                senses
                    .iter()
                    .flat_map(|sense| &sense.same)
                    .filter_map(|alias| find(alias))
                    .map(Label::name),
            );
            near.extend(nearest(value, known.iter().map(Label::name)));
            unknown += 1;
            continue;
        };
        found.push(label);
    }
    if unknown > 0 {
        gaps.push(Gap {
            count: Some(unknown),
            ..Gap::unknown_value(argument, near.into_iter().unique())
        });
    }
    let is_found = |label: &&Label| found.iter().any(|other| other.key == label.key);
    let is_variant = |label: &&Label| found.iter().any(|other| are_variants(label, other));
    let variants: Vec<&str> = known
        .iter()
        .filter(|label| is_variant(label) && !is_found(label))
        .map(Label::name)
        .collect();
    if !variants.is_empty() {
        let message = format!(
            "Records under these other forms of the name were left out; add them to {argument}."
        );
        gaps.push(Gap::new("related_values", message).naming(variants));
    }
    Ok(found)
}

/// Such as Developer Tools and Developer Tooling.
fn are_variants(left: &Label, right: &Label) -> bool {
    let stems = |label: &Label| words(label.name()).iter().map(|word| stem(word)).collect_vec();
    left.key.get(..3) == right.key.get(..3) && stems(left) == stems(right)
}

fn organization<'a>(wanted: &str, known: &'a [Label], gaps: &mut Vec<Gap>) -> Vec<&'a Label> {
    let found = organizations::called(wanted, known);
    if found.is_empty() {
        gaps.push(organizations::unknown(wanted, known));
    }
    let related = organizations::related(&found, known);
    if !related.is_empty() {
        let message = "These related slugs were left out; search each as organization, or put the name in the query.";
        gaps.push(
            Gap::new("related_organizations", message)
                .naming(related.iter().map(|label| &label.key)),
        );
    }
    found
}
