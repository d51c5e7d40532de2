"""Sonde for LiteX: `add_sonde(soc)`. docs/litex.md is the manual."""

from .block import Sonde, add_sonde
from .core import CoreTap

__all__ = ["CoreTap", "Sonde", "add_sonde"]
