// Boost.JSON's own code. Its shared library would be one more to load at every start, and Debian's
// static one cannot be linked into libakin.so.
#include <boost/json/src.hpp>
