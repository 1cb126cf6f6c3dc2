//! Exceptions and termination.

mod call_site;
mod messages;
mod object;
mod stack;
mod trace;

use tackjs_bytecode::Pc;
use tackjs_heap::Gc;

pub use self::object::ErrorKind;
pub use self::trace::{ErrorData, TraceEntry};
use crate::{Code, Value, Vm};

/// Says that an exception, or a termination, is pending in the runtime.
#[derive(Debug)]
pub struct Thrown(pub(crate) ());

pub type JsResult<T> = Result<T, Thrown>;

/// Why a script is being stopped. This skips `catch` and `finally`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Interrupted,
    OutOfMemory,
}

impl Thrown {
    /// For a tier that has seen `Value::THROWN`.
    #[inline(always)]
    pub fn pending() -> Thrown {
        Thrown(())
    }
}

impl Vm {
    #[inline]
    pub fn throw(&self, exception: Value) -> Thrown {
        self.exception.set(exception);
        Thrown(())
    }

    /// Throws from a `throw` statement.
    #[inline]
    pub fn throw_at(&self, exception: Value, code: Gc<Code>, pc: Pc) -> Thrown {
        self.throw_site.set(Some((code, pc, exception)));
        self.throw(exception)
    }

    /// The `throw` statement that last threw this value, if no other has run since.
    pub fn throw_site_of(&self, exception: Value) -> Option<(Gc<Code>, Pc)> {
        self.throw_site.get().filter(|&(.., thrown)| thrown == exception).map(|(code, pc, _)| (code, pc))
    }

    /// Takes the pending exception. A termination cannot be caught, and is passed on.
    #[inline]
    pub fn catch(&self, thrown: Thrown) -> JsResult<Value> {
        if self.is_terminating() { Err(thrown) } else { Ok(self.exception.replace(Value::UNDEFINED)) }
    }

    #[cold]
    pub fn terminate(&self, reason: Termination) -> Thrown {
        self.termination.set(Some(reason));
        Thrown(())
    }

    #[inline]
    pub fn is_terminating(&self) -> bool {
        self.termination.get().is_some()
    }

    /// Ends a termination that has reached the host.
    pub fn take_termination(&self) -> Option<Termination> {
        self.termination.take()
    }
}
