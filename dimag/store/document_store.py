"""Documents in a ref, one YAML blob each."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from dimag.git import changes, trees
from dimag.git.objects import Objects
from dimag.git.repository import Repository
from dimag.git.trees import Difference, Entry
from dimag.model import schema
from dimag.model.document import Document
from dimag.model.errors import DimError, FormatError, UnreadableError
from dimag.model.values import Json, MemoryId, Oid
from dimag.store import purged, signature, yaml_text
from dimag.store.layout import PURGED, SET_ASIDE, id_in, path_of
from dimag.store.refs import StoreRef
from dimag.store.signature import ChangeSignature

MAX_MEMORY_BYTES = 256 * 1024

FOLDERS = re.compile(rf"memories(/[0-9a-f]{{2}})?|{SET_ASIDE}|{PURGED}")

Lookup = Callable[[MemoryId], Document | None]


def differences(objects: Objects, old: Oid | None, new: Oid | None) -> Iterator[Difference]:
    """What differs between two commits. A folder that the format does not name is one entry."""
    before, after = trees.tree_of(objects, old), trees.tree_of(objects, new)
    return trees.differences(objects, before, after, FOLDERS.fullmatch)


def checked_out(edit: changes.Commit) -> Oid | None:
    return Oid(signature.trailer(edit.body, signature.CHECKED_OUT)) or None


def read_yaml(objects: Objects, entry: Entry, limit: int) -> Json:
    if not entry.is_file:
        raise FormatError("it is not a file")
    if objects.size(entry.oid) > limit:
        raise FormatError(f"it is larger than {limit >> 10} KiB")
    return yaml_text.load(objects.read(entry.oid))


def read(objects: Objects, path: str, entry: Entry) -> Document:
    document = schema.from_data(read_yaml(objects, entry, MAX_MEMORY_BYTES))
    if path_of(document.id) != path:
        raise FormatError("its id differs from its path")
    return document


def if_valid(objects: Objects, path: str, entry: Entry | None) -> Document | None:
    with suppress(FormatError, UnreadableError):
        return read(objects, path, entry) if entry else None
    return None


def encode(document: Document) -> bytes:
    """Refuses whatever a reader would set aside."""
    data = schema.to_data(document)
    schema.from_data(data)
    try:
        content = yaml_text.dump(data)
    except UnicodeError:
        raise FormatError("it holds bytes that are not valid text") from None
    if len(content) > MAX_MEMORY_BYTES:
        raise FormatError(f"it is larger than {MAX_MEMORY_BYTES >> 10} KiB")
    return content


class DocumentStore(StoreRef):
    def __init__(
        self, repo: Repository, name: str, sign: Callable[[], ChangeSignature] | None = None
    ) -> None:
        """What is written without a signature is upkeep, and nobody's change."""
        super().__init__(repo, name)
        self._sign = sign

    def get(self, memory_id: MemoryId) -> Document | None:
        return self.lookup(self.tip)(memory_id)

    def all(self) -> Iterator[Document]:
        """Every valid document, parsed afresh. For memories, the index is far quicker."""
        if self.tip:
            for path, _, entry in differences(self.repo.objects, None, self.tip):
                try:
                    if entry:
                        yield read(self.repo.objects, path, entry)
                except FormatError:
                    continue

    def ids(self) -> set[str]:
        """Those that were purged too. Nothing is parsed."""
        files = differences(self.repo.objects, None, self.tip) if self.tip else ()
        return {id_in(path) for path, _, _ in files}

    def purged(self, commit: Oid | None) -> set[str]:
        return purged.marks(self.repo.objects, trees.tree_of(self.repo.objects, commit))

    def written_at(self, memory_id: MemoryId) -> list[Oid]:
        """The commits that were checked out when a document was edited, the latest first."""
        edits = changes.touching(self.repo, self.tip, path_of(memory_id)) if self.tip else []
        return list(filter(None, map(checked_out, edits)))

    def lookup(self, commit: Oid | None) -> Lookup:
        objects = self.repo.objects
        root = trees.tree_of(objects, commit)
        folders: dict[str, dict[str, Entry]] = {}

        def find(memory_id: MemoryId) -> Document | None:
            path = path_of(memory_id)
            folder, _, name = path.rpartition("/")
            if folder not in folders:
                tree = trees.subtree(trees.find(objects, root, folder))
                folders[folder] = trees.read_tree(objects, tree)
            entry = folders[folder].get(name)
            try:
                return read(objects, path, entry) if entry else None
            except FormatError as error:
                raise DimError(
                    f"{path} is set aside: {error.message}", "`dim doctor` tells what to do."
                ) from None

        return find

    def write(
        self,
        subject: str,
        change: Callable[[Lookup], Iterable[Document]],
        trailers: Mapping[str, str] = {},
    ) -> bool:
        """Store, in one commit, the documents that `change` makes of the very latest ones."""
        message = self._message(subject, trailers)
        # That can take long, so other writers wait for it only if one of them has got in first.
        seen, prepared = self.tip, list(change(self.lookup(self.tip)))

        def step(tip: Oid | None) -> Oid | None:
            gone, made = self.purged(tip), prepared if tip == seen else change(self.lookup(tip))
            documents = [new for new in made if new.id not in gone]
            try:
                files = {path_of(document.id): encode(document) for document in documents}
            except FormatError as error:
                raise DimError(
                    f"cannot store the memory: {error.message}",
                    "Nothing was changed. Keep to a few sentences of UTF-8 text.",
                ) from None
            return self.commit_files(tip, files, message)

        return self.advance(step)

    def add(self, documents: Iterable[Document], message: str) -> bool:
        """Store documents, each merged with any that has its id."""
        batch = list(documents)
        return self.write(message, lambda find: (new.merge(find(new.id) or new) for new in batch))

    def remove(self, ids: Iterable[str], subject: str, trailers: Mapping[str, str]) -> None:
        """Only for a ref that is never merged. With no ids, it records just the trailers."""
        objects, gone = self.repo.objects, dict.fromkeys(map(path_of, ids))

        def step(tip: Oid | None) -> Oid:
            tree = trees.edit_tree(objects, trees.tree_of(objects, tip), gone)
            return self.commit(tree, [tip] if tip else [], self._message(subject, trailers))

        self.advance(step)

    def _message(self, subject: str, trailers: Mapping[str, str]) -> str:
        if not self._sign:
            return signature.message(subject, {signature.UPKEEP: "yes"})
        # Release 0.1 takes all that follows the last one for the commit.
        last = {signature.CHECKED_OUT: self.repo.head}
        return signature.message(subject, {**self._sign().trailers, **trailers, **last})
