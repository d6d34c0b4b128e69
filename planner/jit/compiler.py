"""Making machine code of a rule and all that it calls. This is the only way to Numba, which is slow to load."""

from collections.abc import Sequence
from typing import Any

from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock

from planner.core.records import RARE_RULES, RULES
from planner.jit import (
    lowering,
    primitives,  # noqa: F401 (importing it registers them)
)
from planner.jit.pointers import argument_type
from planner.jit.target import ENTRY, target_machine

# Four times LLVM's usual. More makes the compile longer, and the fights no quicker.
_INLINING = 1000


def compile_rule(rule: lowering.Rule, arguments: Sequence[Any]) -> bytes:
    """An object file, whose one symbol is ENTRY."""
    with global_compiler_lock:
        for each in RULES:
            lowering.register(each)
        machine = target_machine()
        module = _linked(lowering.lowered(rule, tuple(map(argument_type, arguments))), machine)
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.inlining_threshold = _INLINING
        # A rule's loops run a few times each, and are quickest as they stand.
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.loop_vectorization = False
        builder = binding.create_pass_builder(machine, tuning)
        builder.getModulePassManager().run(module, builder)
        code: bytes = machine.emit_object(module)
    return code


def _linked(root: lowering.Lowered, machine: Any) -> Any:
    """With all but the root private, LLVM is free to inline each rule, or to change how it is called."""
    reached = [root]
    for each in reached:
        reached += [called for called in each.calls if called not in reached]
    libraries = {library: None for each in reached for library in each.libraries}
    module = binding.parse_assembly("")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for text in [each.text for each in reached] + [library.get_llvm_str() for library in libraries]:
        part = binding.parse_assembly(text)
        part.triple = module.triple
        module.link_in(part)
    for each in (*module.functions, *module.global_variables):
        if each.name == root.function.mangled_name:
            each.name = ENTRY
        elif not each.is_declaration:
            each.linkage = "internal"
    for rare in (each for each in reached if each.rule in RARE_RULES):
        for attribute in ("noinline", "cold"):
            module.get_function(rare.direct).add_function_attribute(attribute)
    return module
