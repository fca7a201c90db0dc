//! The `format` worker. Its one job takes a script and gives it back formatted.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(_job: &str, script: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    use stylua_lib::{Config, IndentType, LineEndings, LuaVersion, OutputVerification};

    let script = str::from_utf8(script)?;
    let config = Config {
        // Argo CD's Lua is 5.1 with the `goto` of 5.2.
        syntax: LuaVersion::Lua52,
        // Scripts end up inside YAML, where tabs cause trouble.
        indent_type: IndentType::Spaces,
        indent_width: 2,
        column_width: 100,
        line_endings: match script.contains("\r\n") {
            true => LineEndings::Windows,
            false => LineEndings::Unix,
        },
        ..Config::default()
    };
    let code = script.trim_start_matches('\u{feff}');
    let formatted = stylua_lib::format_code(code, config, None, OutputVerification::None)?;
    let mark = &script[..script.len() - code.len()];
    Ok(format!("{mark}{formatted}").into())
}

fn main() {}
