//! Declares settings once, for the reader, the writer and the JSON Schema.

/// A struct or a plain enum of settings. Fields written `name: Type = default` are optional.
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

/// An enum whose variant is named by the member `$tag`.
///
/// Serde's own tagged enums buffer their content, which loses the place of an error. So reading
/// goes through a plain twin whose serde name tells `decode` which member to look at.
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
                Ok(match Twin::deserialize(input)? { $(Twin::$variant(it) => Self::$variant(it),)+ })
            }
        }
    };
}

/// Gives a type with a hand-written reader its schema.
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
