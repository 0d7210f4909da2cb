"""What a `Client` is made of: its session, and the ways to ask through that."""

from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from .launch import Launcher
from .lists import Stream
from .session import OnProgress, Session
from .wire import Json, Message, StrPath

if TYPE_CHECKING:
    from .client import Client

Item = TypeVar("Item", bound=Message)
Summary = TypeVar("Summary", bound=Message)


class Requester:
    def __init__(
        self,
        *,
        home: StrPath | None = None,
        daemon: StrPath | None = None,
        progress: OnProgress | None = None,
    ) -> None:
        self._session = Session(Launcher(home, daemon))
        self._progress = progress

    def close(self) -> None:
        """Cancels the requests under way, from any thread. A later call connects again."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> tuple[Any, Any]:
        return self._session.launcher.home, self._session.launcher.program

    def __setstate__(self, state: tuple[Any, Any]) -> None:
        self._session = Session(Launcher(*state))
        self._progress = None

    def _exchange(
        self, op: str, fields: Json, progress: OnProgress | None
    ) -> Generator[Json, None, Json]:
        return self._session.exchange(op, fields, self._progress if progress is None else progress)

    def _call(self, op: str, fields: Json, progress: OnProgress | None = None) -> Json:
        replies = self._exchange(op, fields, progress)
        try:
            while True:
                next(replies)
        except StopIteration as end:
            result: Json = end.value
            return result

    def _items(
        self,
        op: str,
        fields: Json,
        item: type[Item],
        summary: type[Summary],
        progress: OnProgress | None,
    ) -> Generator[Item, None, Summary]:
        client = cast("Client", self)
        with closing(self._exchange(op, fields, progress)) as replies:
            try:
                while True:
                    yield item(next(replies), client)
            except StopIteration as end:
                return summary(end.value, client)

    def _list(
        self,
        op: str,
        fields: Json,
        item: type[Item],
        summary: type[Summary],
        progress: OnProgress | None = None,
    ) -> tuple[list[Item], Summary]:
        with closing(Stream(self._items(op, fields, item, summary, progress))) as items:
            return list(items), items.summary
