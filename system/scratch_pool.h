// A pool of objects that are costly to make, such as a compressor's working memory. Thread-safe.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace antibase::system {

template <class Scratch>
class ScratchPool {
 public:
  // Exclusive use of one object, which goes back to the pool as it is. The pool must outlive the loan.
  class Loan {
   public:
    explicit Loan(ScratchPool& pool) : pool_(pool), scratch_(pool.take()) {}
    ~Loan() {
      const std::scoped_lock lock(pool_.mutex_);
      pool_.spare_.push_back(std::move(scratch_));
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    Scratch& operator*() const { return *scratch_; }
    Scratch* operator->() const { return scratch_.get(); }

   private:
    ScratchPool& pool_;
    std::unique_ptr<Scratch> scratch_;
  };

  Loan borrow() { return Loan(*this); }

 private:
  std::unique_ptr<Scratch> take() {
    {
      const std::scoped_lock lock(mutex_);
      if (!spare_.empty()) {
        std::unique_ptr<Scratch> scratch = std::move(spare_.back());
        spare_.pop_back();
        return scratch;
      }
      // With room reserved for every object, the loan's destructor never allocates, and so cannot throw.
      spare_.reserve(++made_);
    }
    return std::make_unique<Scratch>();
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Scratch>> spare_;
  std::size_t made_ = 0;
};

}  // namespace antibase::system
