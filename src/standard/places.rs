//! Finding values in a document that may be of any shape, each with its JSON pointer.

use serde_json::Value;

pub type Place<'a> = (String, &'a Value);

/// What `pattern` names: a JSON pointer in which `*` is every entry of an array.
pub fn at<'a>(document: &'a Value, pattern: &str) -> Vec<Place<'a>> {
    pattern.split('/').skip(1).fold(vec![(String::new(), document)], |places, step| {
        let below = |(path, value): Place<'a>| -> Vec<Place<'a>> {
            match value {
                Value::Array(items) if step == "*" => items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| (format!("{path}/{index}"), item))
                    .collect(),
                _ => value
                    .get(step)
                    .map(|member| (format!("{path}/{step}"), member))
                    .into_iter()
                    .collect(),
            }
        };
        places.into_iter().flat_map(below).collect()
    })
}

/// Pointers to the scalars and member names that `test` picks, up to a number that can be read.
pub fn matching(document: &Value, test: &dyn Fn(&Value) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    walk(document, &mut String::new(), test, &mut found);
    found
}

fn walk(value: &Value, path: &mut String, test: &dyn Fn(&Value) -> bool, found: &mut Vec<String>) {
    const MOST_FOUND: usize = 100;

    let mut descend = |step: &str, name_matches: bool, child: &Value| {
        if found.len() < MOST_FOUND {
            let parent_length = path.len();
            path.push('/');
            // Far more than a message shows, and it bounds what each find must copy.
            let step = &step[..step.floor_char_boundary(4096)];
            path.push_str(&step.replace('~', "~0").replace('/', "~1"));
            if name_matches {
                found.push(path.clone())
            } else {
                walk(child, path, test, found)
            }
            path.truncate(parent_length);
        }
    };
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| descend(&index.to_string(), false, item));
        }
        Value::Object(members) => {
            members
                .iter()
                .for_each(|(name, member)| descend(name, test(&name.as_str().into()), member));
        }
        scalar if test(scalar) => found.push(path.clone()),
        _ => {}
    }
}
