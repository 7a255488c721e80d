int total = 0;

void add(int amount) { total += amount; }

int main(void) {
  __asm__ volatile("vsetivli zero, 4, e32, m1, tu, mu; vid.v v2; fcvt.s.w ft3, %0" ::"r"(3));
  for (int step = 1; step <= 3; ++step)
    add(step);
  return total - 6;
}
