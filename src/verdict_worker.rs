//! The worker of the first verdict. It runs the page's own wasm, so what they share is downloaded once.

jobs::serve! {
    healthpad_ide::Ide::with_lua();
    jobs::verdict::QuickVerdict,
}
