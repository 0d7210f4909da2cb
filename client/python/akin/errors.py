"""An exception for each error code of the protocol."""

from typing import ClassVar


class Error(Exception):
    """A request was refused or failed. Its text is a sentence for the user."""

    code: ClassVar[str] = "failed"


class BadRequestError(Error, ValueError):
    """An argument makes no sense."""

    code = "bad-request"


class UnknownRequestError(Error):
    """The daemon is older than this package."""

    code = "unknown-request"


class UnsupportedVersionError(Error):
    """The daemon speaks another version of the protocol."""

    code = "unsupported-version"


class TooLargeError(Error):
    """A picture or a request is past a limit."""

    code = "too-large"


class NotFoundError(Error):
    """There is no such file, folder or record."""

    code = "not-found"


class DeniedError(Error):
    """A file, a folder or the socket belongs to someone else."""

    code = "denied"


class NotAPictureError(Error):
    """An example is no picture in a format that akin reads."""

    code = "not-a-picture"


class UnreadableError(Error):
    """A picture is damaged, or reading it failed."""

    code = "unreadable"


class BadRankingError(Error):
    """`by` names no ranking that serves this request."""

    code = "bad-ranking"


class EmptyIndexError(Error):
    """No folder is watched, and none was named."""

    code = "empty-index"


class NotWatchedError(Error):
    """A folder to unwatch is not watched."""

    code = "not-watched"


class TooFewLabelsError(Error):
    """There is too little to train on, or to evaluate by."""

    code = "too-few-labels"


class OtherModelError(Error):
    """A record was made by a release whose signatures cannot be compared with this one's."""

    code = "other-model"


class DamagedIndexError(Error):
    """The index is being repaired. Wait, and try again."""

    code = "damaged-index"


class BusyError(Error):
    """The daemon has too many requests under way. Try again."""

    code = "busy"


class StoppingError(Error):
    """The daemon was replaced, after part of the answer had come."""

    code = "stopping"


class NoDaemonError(Error):
    """The daemon could not be started, or went away."""

    code = "no-daemon"


class CancelledError(Error):
    """The client was closed while the request ran."""

    code = "cancelled"


class StoppedError(Error):
    """Someone stopped the daemon before it had answered."""

    code = "stopped"


class MeaningOffError(Error):
    """The request needs `akin meaning on`."""

    code = "meaning-off"


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def error_for(code: str, reason: str) -> Error:
    return _BY_CODE.get(code, Error)(reason)
