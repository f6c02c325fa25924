#include <impel/device_vector.h>
#include <impel/reduce.h>
#include <impel/sort.h>

#include <iostream>

int main() {
  impel::device_vector<int> keys{3, 1, 4, 1, 5, 9, 2, 6};
  impel::sort(keys.begin(), keys.end());
  std::cout << "largest " << keys.back() << ", sum " << impel::reduce(keys.begin(), keys.end()) << '\n';
}
