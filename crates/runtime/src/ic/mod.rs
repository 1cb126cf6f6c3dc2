//! Inline caches.
#![allow(dead_code)]
use crate::{Tracer, Vm};
use tackjs_bytecode::Bytecode;
#[derive(Clone, Copy)]
pub struct FeedbackPtr;
pub struct Feedback;
pub(crate) struct ColdFeedback;
pub(crate) struct MegamorphicCache;
impl MegamorphicCache {
    pub fn new() -> Self {
        Self
    }
    pub fn clear(&self) {}
}
impl ColdFeedback {
    pub fn new() -> Self {
        Self
    }
    pub fn as_ptr(&self) -> FeedbackPtr {
        FeedbackPtr
    }
    pub fn fits(&self, _: &Bytecode) -> bool {
        true
    }
}
impl Feedback {
    pub fn new(_: &Vm, _: &Bytecode) -> Self {
        Self
    }
    pub fn as_ptr(&self) -> FeedbackPtr {
        FeedbackPtr
    }
    pub fn sweep(&self, _: &Vm, _: &Tracer) {}
    pub fn trace(&self, _: &mut Tracer) {}
}
