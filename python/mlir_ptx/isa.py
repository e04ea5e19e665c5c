"""Questions to the ISA table. A spelling that is no instruction raises `VerificationError`."""

from . import _native


def mnemonics() -> list[str]:
    """Every mnemonic, in the order of the manual."""
    return _native.mnemonics()


def versions() -> list[str]:
    """Every released version of PTX, oldest first."""
    return _native.versions()


def targets() -> list[str]:
    """Every target, oldest first."""
    return _native.targets()


def special_registers() -> list[str]:
    """Every special register, without `%` or a component."""
    return _native.special_registers()


def describe(spelling: str) -> str:
    """The forms that a mnemonic, or the start of a spelling, has, and what each needs."""
    return _native.describe(spelling)


def continuations(spelling: str) -> list[str]:
    """The modifiers that can come next on the way to an instruction."""
    return _native.continuations(spelling)


def mnemonic_of(spelling: str) -> str:
    """The mnemonic of a whole spelling, as "mad.cc" is of "mad.lo.cc.u32"."""
    return _native.resolve(spelling, None, None)[0]


def is_available(spelling: str, *, version: str | None = None, target: str | None = None) -> bool:
    """Whether a whole spelling has a form in this version and on this target."""
    return _native.resolve(spelling, version, target)[1]
