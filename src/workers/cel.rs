//! Fetched when a workspace first uses a system without Lua.

jobs::serve! {
    healthpad_ide::Ide::without_lua();
    jobs::cases::Replay,
    jobs::cases::RunCases,
    jobs::cases::Share,
    jobs::cases::SplitIntoCases,
    jobs::search::Compare,
    jobs::search::Cover,
    jobs::search::HealthyOnce,
    jobs::search::LookAhead,
    jobs::search::Search,
    jobs::verdict::Columns<false>,
    jobs::verdict::FullVerdict,
    jobs::verdict::JudgeAll,
    jobs::writing::Complete,
    jobs::writing::Describe,
}
