//! Declares settings once, for the reader, the writer and the JSON Schema.

/// Declares a struct or a plain enum of settings, with camelCase keys.
///
/// If every field is written `pub name: Type = default`, each may be left out of a scene, and the
/// struct gets a `Default`. A field's doc comment becomes its description in the JSON Schema.
macro_rules! settings {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty = $default:expr,)+
    }) => {
        settings! {
            $(#[$meta])*
            #[serde(default)]
            pub struct $name { $($(#[$field_meta])* pub $field: $type,)+ }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default.into(),)+ }
            }
        }
    };
    ($item:item) => {
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
        #[serde(rename_all = "camelCase")]
        $item
    };
}

/// Declares an enum whose variant is named by the member `$tag`, as in `{ "type": "bird", … }`.
///
/// Serde's own tagged enums buffer their content, which loses the place of an error. So reading
/// goes through an untagged twin, whose serde name tells our deserializer which member to look at.
macro_rules! tagged {
    ($(#[$meta:meta])* pub enum $name:ident by $tag:literal { $($variant:ident($type:ty),)+ }) => {
        $(#[$meta])*
        #[derive(Clone, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(tag = $tag, rename_all = "camelCase")]
        pub enum $name { $($variant($type),)+ }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(rename = $tag, rename_all = "camelCase")]
                enum Twin { $($variant($type),)+ }

                Ok(match Twin::deserialize(input)? {
                    $(Twin::$variant(content) => Self::$variant(content),)+
                })
            }
        }
    };
}

/// Gives a type with a hand-written reader its JSON Schema.
macro_rules! schema {
    ($name:ident, $($schema:tt)+) => {
        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($($schema)+)
            }
        }
    };
}
