mod folder;
mod link;
mod paste;
mod recognise;
mod secrets;
