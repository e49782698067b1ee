"""Problems to work by hand. One definition gives practice, homework and printed papers."""

from .convention import Convention
from .homework import ByHand
from .numerals import shown
from .sheet import Sheet, kind

__all__ = ["ByHand", "Convention", "Sheet", "kind", "shown"]
