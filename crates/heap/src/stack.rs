//! What depends on the CPU and the system: the native stack's bounds, and the registers that calls preserve.

use std::arch::asm;

/// The addresses of a thread's stack, which grows from `high` down to `low`.
#[derive(Clone, Copy, Debug)]
pub struct StackBounds {
    pub low: usize,
    pub high: usize,
}

impl StackBounds {
    /// The bounds of the calling thread's stack.
    #[cfg(target_os = "linux")]
    pub fn of_this_thread() -> StackBounds {
        let mut attributes = std::mem::MaybeUninit::uninit();
        let (mut low, mut size) = (std::ptr::null_mut(), 0);
        // SAFETY: the first call initializes the attributes, or the assertion stops their use.
        unsafe {
            assert_eq!(libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()), 0);
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut low, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
        StackBounds { low: low as usize, high: low as usize + size }
    }

    /// The bounds of the calling thread's stack.
    #[cfg(target_os = "macos")]
    pub fn of_this_thread() -> StackBounds {
        // SAFETY: both calls only read the calling thread's own description.
        let (high, size) = unsafe {
            let thread = libc::pthread_self();
            (libc::pthread_get_stackaddr_np(thread) as usize, libc::pthread_get_stacksize_np(thread))
        };
        StackBounds { low: high - size, high }
    }
}

/// An address near the top of the native stack.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let address;
    // SAFETY: this only copies a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
    }
    address
}

#[inline(always)]
pub(crate) fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults and changes nothing.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("prefetcht0 [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("prfm pstl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
    }
}

/// Passes every word of the stack, and of the registers that callers may keep pointers in.
#[inline(never)]
pub(crate) fn scan_native_stack(bounds: StackBounds, visit: &mut impl FnMut(usize)) {
    let mut registers = [0usize; 12];
    // SAFETY: the stores stay inside `registers`.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
            "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            in("x0") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers.into_iter().for_each(&mut *visit);
    for address in (stack_pointer()..bounds.high).step_by(size_of::<usize>()) {
        // SAFETY: the word is in this thread's stack, and a volatile read assumes nothing about it.
        visit(unsafe { std::ptr::with_exposed_provenance::<usize>(address).read_volatile() });
    }
}
