mod folder;
mod link;
mod paste;
mod secrets;
