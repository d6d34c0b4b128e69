"""Having Numba type each rule and lower it to LLVM's language, and no more.

Left to itself, Numba makes machine code of every function, together with all that it calls. A rule deep in a search
is then optimised again for each rule above it. Its functions also hand their results back through memory, so rules
call each other by a `direct` entry, which uses registers.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils, compiler, funcdesc, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Rule = Callable[..., Any]


class Lowered:
    """One rule for one list of argument types. It stands in for the library that Numba would lower it into."""

    def __init__(self, state: Any) -> None:
        context, self.rule = state.targetctx, state.func_id.func
        self.signature = state.return_type(*state.args)
        self.function = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir, state.typemap, state.return_type, state.calltypes, context.mangler, False, False, ()
        )
        self.text, self.direct, self._context = "", f"{self.function.mangled_name}.direct", context
        self.calls: dict[Lowered, None] = {}
        self.libraries: dict[Any, None] = {}
        """Of Numba's own functions."""
        with context.push_code_library(self):
            lowering.Lower(context, self, self.function, state.func_ir, state.metadata).lower()

    def create_ir_module(self, name: str) -> Any:
        """Give Numba an empty module to lower the rule into."""
        module = ir.Module()
        module.data_layout = str(self._context.target_data)
        return module

    def add_ir_module(self, module: Any) -> None:
        """Add the direct entry to the module that Numba has filled, and keep its text."""
        entry, own = self._direct_entry(module), module.get_global(self.function.mangled_name)
        own.attributes.add("alwaysinline")
        builder, kinds = ir.IRBuilder(entry.append_basic_block()), self.signature.args
        status, value = self._context.call_conv.call_function(
            builder, own, self.signature.return_type, kinds, entry.args
        )
        builder.ret(cgutils.make_anonymous_struct(builder, (status.is_error, value)))
        self.text = cgutils.normalize_ir_text(str(module))

    def call(self, builder: Any, arguments: Sequence[Any]) -> Any:
        """Write a call to the rule into another one, which fails if this does."""
        answer = builder.call(self._direct_entry(builder.module), arguments)
        with cgutils.if_unlikely(builder, builder.extract_value(answer, 0)):
            self._context.call_conv.return_exc(builder)
        return builder.extract_value(answer, 1)

    def _direct_entry(self, module: Any) -> Any:
        """It gives whether the rule failed, and its result."""
        result, *arguments = map(self._context.get_value_type, (self.signature.return_type, *self.signature.args))
        kind = ir.FunctionType(ir.LiteralStructType((cgutils.bool_t, result)), arguments)
        return cgutils.get_or_insert_function(module, kind, self.direct)

    def add_linking_library(self, library: Any) -> None:
        """Note one of Numba's own functions that the rule calls."""
        self.libraries[library] = None


@register_pass(mutates_CFG=False, analysis_only=False)
class _Lower(LoweringPass):  # type: ignore[misc]
    _name = "lower_a_rule"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.cr = Lowered(state)
        return True


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("rule")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            _Lower,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


@cache
def lowered(rule: Rule, arguments: tuple[Any, ...]) -> Lowered:
    """Type and lower a rule, once for each list of argument types."""
    flags = compiler.Flags()
    # Rules never allocate, so they can do without reference counts.
    flags.nrt, flags.error_model = False, "numpy"
    contexts = cpu_target.typing_context, cpu_target.target_context
    found: Lowered = compiler.compile_extra(*contexts, rule, arguments, None, flags, {}, pipeline_class=_Pipeline)
    return found


@cache
def register(rule: Rule) -> None:
    """Let other rules call this one."""
    parameters = inspect.signature(rule)

    @infer_global(rule)
    class Call(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
            given = parameters.bind(*arguments, **keywords).arguments
            kinds = (
                given[name] if name in given else typeof(each.default) for name, each in parameters.parameters.items()
            )
            return lowered(rule, tuple(map(types.unliteral, kinds))).signature.replace(pysig=parameters)

    @lower_builtin(rule, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        called = lowered(rule, signature.args)
        context.active_code_library.calls[called] = None
        return called.call(builder, arguments)
