#pragma once

/// Applies a macro to each alternative of akin::Request, to instantiate templates for them all.
#define AKIN_FOR_EACH_REQUEST(APPLY) \
  APPLY(Find);                       \
  APPLY(Dupes);                      \
  APPLY(Compare);                    \
  APPLY(Watch);                      \
  APPLY(Unwatch);                    \
  APPLY(Wait);                       \
  APPLY(Status);                     \
  APPLY(Check);                      \
  APPLY(Stop);                       \
  APPLY(Train);                      \
  APPLY(Eval);                       \
  APPLY(Signature);                  \
  APPLY(Export);                     \
  APPLY(Import);                     \
  APPLY(Thumbnail)
