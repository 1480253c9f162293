//! The format as a reference page.

use super::{Form, Schema, Ty, slug};

/// Every table and key of the format, as Markdown.
pub fn markdown(format: &Schema) -> String {
    let mut page = String::from(
        "# Every key\n\nThis page is the output of `shotlist schema --markdown`. [The format](format.md) explains times, \
         lengths, colours, tracks and curves.\n",
    );
    for form in format.forms() {
        page += &format!("\n## {}\n\n{}", form.name, form.doc);
        for also in form.also {
            page += &format!(" It also takes the keys of {}.", link(also));
        }
        page += "\n\n| Key | Holds | Meaning |\n|---|---|---|\n";
        for key in form.keys {
            page += &format!("| `{}` | {} | {} |\n", key.name, describe(key.ty), key.doc);
        }
    }
    page
}

fn link(form: &Form) -> String {
    format!("[{}](#{})", form.name.to_lowercase(), slug(form))
}

fn describe(ty: Ty) -> String {
    match ty {
        Ty::Text => "text".to_owned(),
        Ty::Flag => "true or false".to_owned(),
        Ty::Number => "number".to_owned(),
        Ty::Length => "length".to_owned(),
        Ty::Moment => "time".to_owned(),
        Ty::Duration => "duration".to_owned(),
        Ty::Color => "colour".to_owned(),
        Ty::Point => "3 lengths".to_owned(),
        Ty::Numbers(count) => format!("{count} numbers"),
        Ty::Curve => "curve".to_owned(),
        Ty::Track(inner) => format!("track of {}", describe(*inner)),
        Ty::Choice(choices) => choices.iter().map(|choice| format!("`\"{choice}\"`")).collect::<Vec<_>>().join(", "),
        Ty::Table(form) => link(form),
        Ty::List(inner) => format!("list of {}", describe(*inner)),
        Ty::Named(inner) => format!("by name: {}", describe(*inner)),
        Ty::Any(_) | Ty::Tables(_) => ty.choices().into_iter().map(describe).collect::<Vec<_>>().join("; or "),
    }
}
