mod schema;
mod suite_edits;
mod suites;
