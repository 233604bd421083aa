using System;
using System.Security.Cryptography;
using System.Text;

namespace Muster
{
    static class Hashes
    {
        /// <summary>
        /// Sixteen characters that are safe in a URL or a file name, as a master makes a server's ID.
        /// </summary>
        public static string Short(string text)
        {
            using (var sha = SHA256.Create())
            {
                var hash = Convert.ToBase64String(sha.ComputeHash(Encoding.UTF8.GetBytes(text)));
                return hash.Substring(0, 16).Replace('+', '-').Replace('/', '_');
            }
        }

        public static byte[] Sign(string key, string text)
        {
            using (var hmac = new HMACSHA256(Encoding.UTF8.GetBytes(key)))
                return hmac.ComputeHash(Encoding.UTF8.GetBytes(text));
        }

        public static string RandomKey()
        {
            var bytes = new byte[32];
            using (var random = RandomNumberGenerator.Create()) random.GetBytes(bytes);
            return Hex(bytes);
        }

        public static string Hex(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();
    }
}
