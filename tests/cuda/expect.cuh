// What the tests of the runtime share.
#pragma once
#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) \
  ((condition) ? (void)0 : (printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((int)(call) == 0)
