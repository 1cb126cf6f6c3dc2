//! The graph as text, without addresses, so that it is the same on every run.

use std::fmt;

use super::{Call, Graph, NodeId, Op, Rep, Target, Terminator};

impl Graph {
    fn name(&self, id: NodeId) -> String {
        match self.value_of(id) {
            Some(value) => format!("{value:?}"),
            None if self.is_constant(id) => "word".into(),
            None => format!("v{}", id.0),
        }
    }

    fn write_node(&self, f: &mut fmt::Formatter<'_>, id: NodeId) -> fmt::Result {
        let node = &self[id];
        let result = if node.rep == Rep::None { String::new() } else { format!("v{}: {:?} = ", id.0, node.rep) };
        let op = match node.op {
            Op::Call(Call { target: Target::Helper { name, .. }, .. }) => format!("Call({name})"),
            Op::Call(Call { target: Target::Direct(_), .. }) => "Call(direct)".into(),
            Op::Call(_) => "Call(entry)".into(),
            Op::IsType { types, .. } => format!("Is{types:?}"),
            Op::Allocate { bytes, .. } => format!("Allocate({bytes})"),
            Op::Barrier { .. }
            | Op::Truthy { .. }
            | Op::IsAnyOf(_)
            | Op::CallMath(_)
            | Op::IsCleared(_)
            | Op::CountsDown(_)
            | Op::ProbeMegamorphic(_)
            | Op::CheckStack(_)
            | Op::Poll(_) => format!("{:?}", node.op).chars().take_while(char::is_ascii_alphabetic).collect(),
            op => format!("{op:?}"),
        };
        let inputs: Vec<String> = node.inputs.iter().map(|&input| format!(" {}", self.name(input))).collect();
        let exit = node.exit.map(|exit| format!(" else s{}", exit.state.0)).unwrap_or_default();
        writeln!(f, "  {result}{op}{}{exit}", inputs.concat())
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &id in &self.order {
            let block = &self[id];
            writeln!(
                f,
                "b{}:{}{}",
                id.0,
                if block.is_loop { " loop" } else { "" },
                if block.is_cold() { " cold" } else { "" }
            )?;
            block.phis.iter().chain(&block.nodes).try_for_each(|&node| self.write_node(f, node))?;
            match &block.end {
                Terminator::Jump(target) => writeln!(f, "  jump b{}", target.0),
                Terminator::Branch { condition, if_true, if_false } => {
                    writeln!(f, "  branch {} b{} b{}", self.name(*condition), if_true.0, if_false.0)
                }
                Terminator::Switch { index, targets } => {
                    writeln!(
                        f,
                        "  switch {} {:?}",
                        self.name(*index),
                        targets.iter().map(|target| target.0).collect::<Vec<_>>()
                    )
                }
                Terminator::Return(value) => writeln!(f, "  return {}", self.name(*value)),
                Terminator::Exit(exit) => writeln!(f, "  exit s{}", exit.state.0),
            }?;
        }
        Ok(())
    }
}
