from .collection import Collection as Collection
from .opening import open_collection as open_collection
