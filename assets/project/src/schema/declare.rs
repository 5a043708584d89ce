//! Declares an entry's fields once, for its file, its form, its tooltips and the search for references.

/// Makes a struct that TOML is read into, and its `FIELDS`. Each field is written as
///
/// ```text
/// /// The tooltip; a field with none is left out of forms
/// key: Type = usual(input).under("Heading");
/// ```
///
/// where `usual` may also be `required`, or `optional("what leaving it out means", input)`.
macro_rules! declare_fields {
    (
        $(#[$attribute:meta])*
        struct $name:ident {
            $(
                $(#[doc = $help:literal])?
                $key:ident: $type:ty =
                    $(required($required:expr))?
                    $(usual($usual:expr))?
                    $(optional($without:literal, $optional:expr))?
                    $(.$method:ident($($argument:expr)?))*;
            )*
        }
    ) => {
        #[derive(Clone, Debug, serde::Deserialize)]
        $(#[$attribute])*
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $(
                // The second attribute only makes the first apply to `usual` fields alone.
                $(#[serde(default)] #[doc = stringify!($usual)])?
                pub $key: $type,
            )*
        }

        impl $name {
            pub const FIELDS: &[$crate::Field] = &[$({
                let key = stringify!($key);
                let help = concat!($($help)?);
                $(let field = $crate::Field::required(key, $required, help);)?
                $(let field = $crate::Field::usual(key, $usual, help);)?
                $(let field = $crate::Field::optional(key, $without, $optional, help);)?
                field$(.$method($($argument)?))*
            }),*];
        }
    };
}

pub(crate) use declare_fields;
