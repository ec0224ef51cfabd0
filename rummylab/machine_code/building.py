"""Compiling the package's noted functions into object files. It needs no C compiler.

It alters numba and the modules that it compiles, so `loading.py` runs it in a process of its own.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from inspect import isfunction, unwrap
from itertools import count
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, typeinfer
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic, register_jitable
from numba.np.arrayobj import populate_array

from rummylab import machine_code
from rummylab.machine_code import ENTRIES, FUNCTIONS, Array, loading, symbol, types_of
from rummylab.machine_code.loading import Target

WORD = ir.IntType(64)
_PLAIN = {int: types.int64, bool: types.boolean, float: types.float64, type(None): types.void}
#: All that the code may ask of the C library. Any other name would abort the process that loads it.
C_FUNCTIONS = {"cos", "log", "exp", "exp2", "pow", "rint", "sqrt", "printf"}


def build(folder: Path, targets: list[Target]) -> None:
    """Write a file for each target, and remove those of other source. All check bounds, or none."""
    program = _program(targets[0].checks_bounds)
    for target in targets:
        unfinished = folder / f"{target.file_name}.part"
        unfinished.write_bytes(_object_code(program.clone(), target))
        unfinished.replace(folder / target.file_name)
    for file in folder.glob("*.o"):
        if not file.name.startswith(loading.EDITION):
            file.unlink()


def _program(checks_bounds: bool) -> Any:
    """Every function in one module of LLVM's IR, which is the same for all 64-bit processors."""
    for file in loading.sources():
        import_module(".".join(file.relative_to(loading.PACKAGE.parent).with_suffix("").parts))
    cgutils.do_boundscheck = partial(_check_index, cgutils.do_boundscheck)
    program, dispatchers = _gather_ir(), _hand_to_numba(checks_bounds)
    for function, dispatcher in dispatchers.items():
        *takes, gives = map(_numba_type, types_of(function))
        try:
            with typeinfer.register_dispatcher(dispatcher):  # so that it may call itself
                dispatcher.compile(gives(*takes))
        except NumbaError as error:
            sys.exit(f"In {function.__module__}.{function.__name__}: {error}")
        dispatcher.disable_compile()
    for function in ENTRIES:
        (result,) = dispatchers[function].overloads.values()
        program.link_in(llvm.parse_assembly(str(_entry(symbol(function), result))))
    public = set(map(symbol, ENTRIES))
    for each in (*program.functions, *program.global_variables):
        if not each.is_declaration and each.name not in public:
            each.linkage = "internal"
    return program


def _gather_ir() -> Any:
    """Make numba add each function to one module, and stop there.

    It would optimise and emit a function again in each of its callers, which takes four times as
    long. This reaches into numba, so pyproject.toml allows only the releases that were tried.
    """
    rtsys.initialize(cpu_target.target_context)
    program, library = llvm.parse_assembly(""), codegen.JITCodeLibrary
    library.add_llvm_module = lambda _, module: program.link_in(module)
    library.finalize = lambda self: setattr(self, "_finalized", True)
    library.get_pointer_to_function = lambda *_: 0
    codegen.JITCPUCodegen.set_env = lambda *_: None
    return program


def _hand_to_numba(checks_bounds: bool) -> dict[Callable[..., Any], Any]:
    """Put numba's stand-in for each function wherever our modules name it."""
    options = {"error_model": "numpy", "boundscheck": checks_bounds, "_nrt": False}
    jit: Any = numba.njit
    dispatchers = {
        function: jit(
            no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=inline, **options
        )(function)
        for function, inline in FUNCTIONS.items()
    }
    stand_ins = dispatchers | _INSTRUCTIONS
    for module in {sys.modules[function.__module__] for function in FUNCTIONS}:
        for name, value in vars(module).items():
            plain = unwrap(value) if isfunction(value) else None
            if plain in stand_ins:
                setattr(module, name, stand_ins[plain])
            elif plain and Path(plain.__code__.co_filename).as_posix().endswith(loading.SHARED):
                stand_ins[plain] = register_jitable(forceinline=True, **options)(plain)
    return dispatchers


def _check_index(check: Any, context: Any, builder: Any, index: Any, size: Any, *axis: Any) -> None:
    """numba's own check does not say where it failed."""
    with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
        cgutils.printf(builder, f"Index %lld of %lld in {builder.function.name:.90}\n", index, size)
    check(context, builder, index, size, *axis)


def _numba_type(declared: Any) -> Any:
    if isinstance(declared, list):
        return types.Tuple(list(map(_numba_type, declared)))
    if not isinstance(declared, Array):
        return _PLAIN[declared]
    item = numba.from_dtype(declared.dtype)
    return types.Array(item, declared.ndim, "C", declared.read_only) if declared.ndim else item


def _entry(name: str, compiled: Any) -> Any:
    """A C function that takes the address of its arguments' words, and calls the compiled one."""
    context, module = compiled.target_context, ir.Module()
    entry = ir.Function(module, ir.FunctionType(WORD, [WORD.as_pointer()]), name)
    builder = ir.IRBuilder(entry.append_basic_block())
    words = (builder.load(builder.gep(entry.args[0], [WORD(n)])) for n in count())
    takes, gives = compiled.signature.args, compiled.signature.return_type
    arguments = [_from_words(context, builder, kind, words) for kind in takes]
    callee = context.declare_function(module, compiled.fndesc)
    status, result = context.call_conv.call_function(builder, callee, gives, takes, arguments)
    result = WORD(0) if gives == types.void else result
    builder.ret(builder.select(status.is_error, WORD(loading.FAILED), result))
    return module


def _from_words(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        parts = [_from_words(context, builder, each, words) for each in kind]
        return context.make_tuple(builder, kind, parts)
    if isinstance(kind, types.Record):
        return builder.inttoptr(next(words), context.get_value_type(kind))
    if not isinstance(kind, types.Array):
        return next(words)
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(kind.ndim)]
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, data, shape, strides, strides[-1], meminfo=None)
    return array._getvalue()  # noqa: SLF001 - numba's documented way to finish a struct


def _object_code(program: Any, target: Target) -> bytes:
    machine = target.machine()
    program.triple, program.data_layout = machine.triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(program, passes)
    wanted = {
        each.name for each in (*program.functions, *program.global_variables) if each.is_declaration
    }
    if missing := {name for name in wanted - C_FUNCTIONS if not name.startswith("llvm.")}:
        raise SystemExit(f"Compiled code cannot use {', '.join(sorted(missing))}.")
    return bytes(machine.emit_object(program))


def _on_a_word(emit: Callable[[Any, Any], Any]) -> Any:
    def typed(context: Any, number: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return intrinsic(typed)


def _dense_layer(
    context: Any, units: Any, biases: Any, inputs: Any, weights: Any, height: Any, length: Any
) -> Any:
    """A whole row at a time, where numba would add one number at a time. The order is fixed."""
    rows, width = height.literal_value, length.literal_value

    def emit(context: Any, builder: Any, signature: Any, arrays: Any) -> None:
        row, lane = ir.VectorType(ir.FloatType(), width), ir.IntType(32)
        units, biases, inputs, weights = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], arrays[:4], strict=True)
        )
        units, biases = (builder.bitcast(each, row.as_pointer()) for each in (units, biases))
        total, first_lane = builder.load(biases, align=4), ir.VectorType(lane, width)(None)
        for index in range(rows):
            value = builder.load(builder.gep(inputs, [lane(index)]))
            one = builder.insert_element(row(None), value, lane(0))
            at = builder.gep(weights, [lane(index * width)])
            each = builder.load(builder.bitcast(at, row.as_pointer()), align=4)
            repeated = builder.shuffle_vector(one, one, first_lane)
            total = builder.fadd(total, builder.fmul(repeated, each))
        builder.store(total, units, align=4)

    return types.void(units, biases, inputs, weights, height, length), emit


_INSTRUCTIONS = {
    machine_code.count_bits: _on_a_word(lambda builder, n: builder.ctpop(n)),
    machine_code.lowest_bit: _on_a_word(lambda builder, n: builder.cttz(n, cgutils.false_bit)),
    machine_code.highest_bit: _on_a_word(
        lambda builder, n: builder.sub(WORD(63), builder.ctlz(n, cgutils.false_bit))
    ),
    machine_code.dense_layer: intrinsic(prefer_literal=True)(_dense_layer),
}

if __name__ == "__main__":
    build(Path(sys.argv[1]), [Target(*each) for each in json.loads(sys.argv[2])])
