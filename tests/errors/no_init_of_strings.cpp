// expect: no_init needs items that are trivial to construct
#include <impel/host_vector.h>

#include <string>

impel::host_vector<std::string> items(3, impel::no_init);
