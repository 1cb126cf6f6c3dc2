//! The macro that turns the opcode table into an encoder, a decoder and operand visitors.

macro_rules! define_opcodes {
    ($($(#[$doc:meta])* $name:ident $(<$life:lifetime>)? { $($field:ident: $type:ty),* } $flow:ident;)*) => {
        /// The first byte of an instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $($(#[$doc])* $name,)*
        }

        impl Opcode {
            /// What running the instruction can do besides writing its result.
            pub const fn effect(self) -> Effect {
                match self {
                    $(Opcode::$name => Effect::$flow,)*
                }
            }
        }

        /// One struct of operands for each opcode.
        pub mod op {
            use super::*;

            $(
                $(#[$doc])*
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub struct $name $(<$life>)? { $(pub $field: $type,)* }

                impl $(<$life>)? $name $(<$life>)? {
                    /// Reads the operands of the instruction that starts at `at`.
                    ///
                    /// # Safety
                    /// `at` points to an encoded instruction with this opcode, which outlives the result.
                    #[inline]
                    #[allow(unused_assignments)]
                    pub unsafe fn read(at: *const u8) -> Self {
                        let mut offset = 1;
                        $(
                            // SAFETY: `encode` wrote the operands in this order.
                            let $field = unsafe { <$type as Operand>::read(at.add(offset)) };
                            offset += <$type as Operand>::SIZE;
                        )*
                        Self { $($field),* }
                    }

                    /// The encoded size, opcode included.
                    #[inline]
                    pub fn size(&self) -> usize {
                        1 $(+ <$type as Operand>::SIZE + self.$field.trailing_size())*
                    }
                }

                impl<'a> From<$name $(<$life>)?> for Instruction<'a> {
                    fn from(operands: $name $(<$life>)?) -> Self {
                        Instruction::$name(operands)
                    }
                }
            )*
        }

        /// A decoded instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Instruction<'a> {
            $($name(op::$name $(<$life>)?),)*
        }

        impl<'a> Instruction<'a> {
            /// Decodes the instruction that starts at `at`.
            ///
            /// # Safety
            /// `at` points to bytes from `encode` that live for `'a`.
            #[inline]
            pub unsafe fn read(at: *const u8) -> Self {
                // SAFETY: the first byte is an opcode, and its operands follow.
                unsafe {
                    match at.cast::<Opcode>().read() {
                        $(Opcode::$name => Instruction::$name(op::$name::read(at)),)*
                    }
                }
            }

            pub fn opcode(&self) -> Opcode {
                match self {
                    $(Instruction::$name(_) => Opcode::$name,)*
                }
            }

            /// The encoded size, opcode included.
            pub fn size(&self) -> usize {
                match self {
                    $(Instruction::$name(operands) => operands.size(),)*
                }
            }

            /// Appends the instruction.
            pub fn encode(&self, out: &mut Vec<u8>) {
                out.push(self.opcode() as u8);
                match self {
                    $(Instruction::$name(operands) => { $(operands.$field.write(out);)* })*
                }
            }

            /// Reports the registers, jumps and caches among the operands.
            pub fn describe(&self, mut visit: impl FnMut(OperandUse)) {
                match self {
                    $(Instruction::$name(operands) => { $(operands.$field.describe(&mut visit);)* })*
                }
            }

            /// Passes the name and value of each operand, for printing.
            pub fn for_each_operand(&self, mut visit: impl FnMut(&'static str, &dyn std::fmt::Debug)) {
                match self {
                    $(Instruction::$name(operands) => { $(visit(stringify!($field), &operands.$field);)* })*
                }
            }
        }
    };
}
pub(crate) use define_opcodes;

/// What an instruction can do besides writing its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It cannot throw. It goes on to the next instruction, or to its jump operand.
    Quiet,
    /// It can throw, and may run script code.
    Throws,
    /// It never goes on to the next instruction, and does not throw.
    Leaves,
    /// It always throws.
    Raises,
}
