"""Functions that are written in Python, and turned into machine code when the package is built.

A decorator here only notes a function. Its annotations give the types that it is compiled for.
`building.py` has numba compile them all into one object file, and `loading.py` loads that, with no
need of numba. Compiled code allocates nothing, since its callers supply all memory. It holds no
GIL, and checks no index unless RUMMYLAB_CHECK_BOUNDS is set.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, wraps
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, cast, get_args, get_type_hints

import numpy as np

from rummylab.machine_code import loading

Function = TypeVar("Function", bound=Callable[..., Any])


class Array(NamedTuple):
    """The annotation of an array in C order or, with no dimensions, of one record."""

    dtype: Any
    ndim: int = 1
    read_only: bool = False


Row: TypeAlias = Annotated[Any, Array(np.uint8, read_only=True)]
Rows: TypeAlias = Annotated[Any, Array(np.uint8, 2, read_only=True)]
Numbers: TypeAlias = Annotated[Any, Array(np.int64)]

#: Each function to compile, callees first, and whether to inline it. Python may call the entries.
FUNCTIONS: dict[Callable[..., Any], bool] = {}
ENTRIES: list[Callable[..., Any]] = []


def inner(function: Function) -> Function:
    """For a function that only compiled code calls."""
    FUNCTIONS[function] = False
    return function


def inlined(function: Function) -> Function:
    """For an inner function so small that calling it would cost more than it does."""
    FUNCTIONS[function] = True
    return function


def compiled(function: Function) -> Function:
    """For a function that Python calls, from any number of threads. It may return an int."""
    ENTRIES.append(inner(function))

    @cache
    def bound() -> tuple[Callable[..., int], list[Any]]:
        return loading.entry(symbol(function)), types_of(function)[:-1]

    @wraps(function)
    def call(*arguments: Any) -> int:
        entry, types = bound()
        return entry(*_as_words(arguments, types))

    return cast(Function, call)


def symbol(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


def types_of(function: Callable[..., Any]) -> list[Any]:
    """Of the arguments, and last of the result: each a plain type, an `Array` or a list of them."""

    def read(hint: Any) -> Any:
        if isinstance(hint, type):
            return hint
        return hint.__metadata__[0] if get_args(hint)[0] is Any else list(map(read, get_args(hint)))

    return list(map(read, get_type_hints(function, include_extras=True).values()))


def _as_words(values: Sequence[Any], types: Sequence[Any]) -> Iterator[int]:
    """An array is passed as its address and its shape."""
    for value, expected in zip(values, types, strict=True):
        if expected is int:
            yield int(value)
        elif isinstance(expected, list):
            yield from _as_words(value, expected)
        else:
            array = value.__array__()  # of a record too, this is the same memory
            usable = array.flags.c_contiguous and (expected.read_only or array.flags.writeable)
            if not usable or (array.dtype, array.ndim) != expected[:2]:
                raise TypeError(f"Compiled code cannot take this {array.ndim}-D array.")
            yield array.ctypes.data
            yield from array.shape


# The build replaces each of the next four with the processor's own instructions.


def count_bits(number: int) -> int:
    return (number % 2**64).bit_count()


def lowest_bit(number: int) -> int:
    """The position of the lowest bit that is set, or 64 if none is."""
    return highest_bit(number & -number) if number else 64


def highest_bit(number: int) -> int:
    """The position of the highest bit that is set, or -1 if none is."""
    return (number % 2**64).bit_length() - 1


def dense_layer(units: Any, biases: Any, inputs: Any, weights: Any, rows: int, width: int) -> None:
    """A layer of a net in float32, before its activation. Give the weights' shape as constants."""
    units[:width] = biases[:width] + inputs[:rows] @ weights


@inlined
def wrapped(number: int, times: int) -> int:
    """The low 64 bits of a product that may overflow.

    The compiler takes it that a signed product never does, and may put a constant in its place.
    """
    return int(np.int64(np.uint64(number) * np.uint64(times)))
