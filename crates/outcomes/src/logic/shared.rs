//! A node of a formula that is cheap to copy, compare and hash.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

#[derive(Debug)]
pub struct Shared<T>(Rc<Node<T>>);

#[derive(Debug)]
struct Node<T> {
    hash: u64,
    size: usize,
    content: T,
}

impl<T: Hash> Shared<T> {
    /// `parts` are the sizes of its children.
    pub(super) fn with_parts(content: T, parts: impl Iterator<Item = usize>) -> Self {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        Shared(Rc::new(Node {
            hash: hasher.finish(),
            size: parts.fold(1, usize::saturating_add),
            content,
        }))
    }

    /// How many nodes it has when written out.
    pub fn size(&self) -> usize {
        self.0.size
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.content
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && **self == **other
    }
}

impl<T: Eq> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash.hash(hasher);
    }
}
