#include "host/checkpoint/result_encoding.hpp"

#include "host/checkpoint/format_1.hpp"
#include "host/checkpoint/public_types.hpp"

namespace hastings {

std::string encode_results(std::vector<Result> results) {
  return encode_cbor(to_document(results));
}

std::vector<Result> decode_results(std::string_view bytes) {
  Document document = Document::from_cbor(bytes);
  // A resumed journal keeps the batches that an earlier release wrote.
  for (Document& result : document) format_1::migrate_result(result);
  std::vector<Result> results;
  from_document(document, results);
  return results;
}

}  // namespace hastings
