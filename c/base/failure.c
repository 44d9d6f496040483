#include "base/failure.h"

#include "base/platform.h"
#include "base/reply.h"

PAGE_STATE Reply reply;

_Noreturn void fail(Failure reason) {
    reply.failure = reason;
    platform_abort();
}
