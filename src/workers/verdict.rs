//! The only worker fetched before the first verdict, so it holds nothing else.

jobs::serve! {
    healthpad_ide::Ide::with_lua();
    jobs::verdict::QuickVerdict,
}
