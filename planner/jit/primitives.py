"""The compiled forms of the few functions that a rule calls but that are not rules."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from planner.core import dice, records
from planner.jit.layout import WORD, fields_of
from planner.jit.pointers import INT, get_field, put_field, read_all

Generate = Callable[..., Any]


def _compiled_form(function: Callable[..., Any], result: Any) -> Callable[[Generate], Generate]:
    """The decorated function takes Numba's context, LLVM's builder, and the arguments' types and values."""

    @infer_global(function)
    class Call(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Sequence[Any], _: Any) -> Any:
            return result(
                *(types.int64 if isinstance(each, types.Integer | types.Boolean) else each for each in arguments)
            )

    def register(generate: Generate) -> Generate:
        lower_builtin(function, types.VarArg(types.Any))(
            lambda context, builder, call, values: (
                generate(context, builder, call.args, *values) or context.get_dummy_value()
            )
        )
        return generate

    return register


@_compiled_form(dice.splitmix, types.int64)
def _mix(context: Any, builder: Any, kinds: Any, key: Any, salt: Any) -> Any:
    """A word wraps round by itself, where Python's numbers need a mask."""

    def folded(word: Any, shift: int) -> Any:
        return builder.xor(word, builder.lshr(word, INT(shift)))

    word = builder.add(key, builder.mul(builder.add(salt, INT(1)), INT(dice.GOLDEN_GAMMA)))
    word = builder.mul(folded(word, 30), INT(dice.FIRST_MIX))
    word = builder.mul(folded(word, 27), INT(dice.SECOND_MIX))
    return builder.lshr(folded(word, 31), INT(1))


@_compiled_form(dice.digest, types.int64)
def _digest(context: Any, builder: Any, kinds: Any, key: Any, source: Any) -> Any:
    total = INT(0)
    for place, value in enumerate(read_all(context, builder, kinds[1], source)):
        total = builder.add(total, builder.mul(value, INT(dice.MULTIPLIERS[place])))
    return _mix(context, builder, kinds, key, total)


@_compiled_form(records.is_compiled, types.boolean)
def _is_compiled(context: Any, builder: Any, kinds: Any) -> Any:
    return cgutils.true_bit


@_compiled_form(records.copy_words, types.none)
def _copy_words(
    context: Any, builder: Any, kinds: Any, target: Any, to: Any, source: Any, start: Any, count: Any
) -> None:
    cgutils.raw_memcpy(builder, builder.gep(target, [to]), builder.gep(source, [start]), count, WORD)


@_compiled_form(records.take_next, types.int64)
def _take_next(context: Any, builder: Any, kinds: Any, counter: Any) -> Any:
    return builder.atomic_rmw("add", counter, INT(1), "monotonic")


@_compiled_form(records.call_kernel, types.none)
def _call_kernel(context: Any, builder: Any, kinds: Any, address: Any, *arguments: Any) -> None:
    convention, words = context.call_conv, [types.int64] * len(arguments)
    kernel = builder.inttoptr(address, ir.PointerType(convention.get_function_type(types.none, words)))
    values = [each if each.type == INT else builder.ptrtoint(each, INT) for each in arguments]
    status, _ = convention.call_function(builder, kernel, types.none, words, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)


def _whole_fields(context: Any, builder: Any, record: Any, pointer: Any, bits: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each whole-number field's name, its value, and whether it is in `bits`. LLVM folds a constant set away."""
    for place, (name, field) in enumerate(fields_of(record.cls).items()):
        if field.cls is int and field.capacity is None:
            is_in = builder.trunc(builder.lshr(bits, INT(place)), ir.IntType(1))
            yield name, get_field(context, builder, record, pointer, name), is_in


@_compiled_form(records.read_fields, types.int64)
def _read_fields(context: Any, builder: Any, kinds: Any, source: Any, bits: Any) -> Any:
    total = INT(0)
    for _, value, is_in in _whole_fields(context, builder, kinds[0], source, bits):
        total = builder.select(is_in, builder.add(builder.mul(total, INT(records.FIELD_HASH)), value), total)
    return total


@_compiled_form(records.write_fields, types.none)
def _write_fields(context: Any, builder: Any, kinds: Any, target: Any, bits: Any, new: Any) -> None:
    for name, value, is_in in _whole_fields(context, builder, kinds[0], target, bits):
        put_field(builder, kinds[0], target, name, builder.select(is_in, new, value))


@_compiled_form(records.count_down_fields, types.none)
def _count_down_fields(context: Any, builder: Any, kinds: Any, target: Any, bits: Any) -> None:
    for name, value, is_in in _whole_fields(context, builder, kinds[0], target, bits):
        step = builder.zext(builder.and_(is_in, builder.icmp_signed(">", value, INT(0))), INT)
        put_field(builder, kinds[0], target, name, builder.sub(value, step))
